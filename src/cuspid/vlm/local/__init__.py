"""Running a model on this machine with transformers. Needs the 'vlm' extra."""

import os

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
