"""Training of the specialists. Needs the 'train' extra."""

import os

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
