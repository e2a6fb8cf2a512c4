"""Write the frozen encoder that the heads share. Every head must be trained again after this.

Usage: python scripts/export_backbone.py OUT.onnx
"""

import sys
from pathlib import Path

from cuspid.training.specialists.export import export_backbone
from cuspid.training.specialists.vit import Vit

if __name__ == "__main__":
    export_backbone(Vit(), Path(sys.argv[1]))
