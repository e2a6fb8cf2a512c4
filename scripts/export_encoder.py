"""Write the frozen encoder. Every specialist that is fitted on it must be trained again after this.

Usage: python scripts/export_encoder.py OUT_FOLDER IMAGE...
The images, a dozen varied photos and slides, set the ranges of the 8-bit arithmetic.
"""

import sys
from pathlib import Path

import numpy as np
import torch

from cuspid.imaging.load import load_image
from cuspid.specialists.manifest import MODEL, PREPROCESSING, Manifest
from cuspid.specialists.photo.encoder import to_canvas
from cuspid.training.specialists.export import export_encoder
from cuspid.training.specialists.siglip import ImageTower, text_vectors
from cuspid.training.specialists.text_priors import save_text_vectors

if __name__ == "__main__":
    folder, *images = map(Path, sys.argv[1:])
    canvases = np.stack([to_canvas(load_image(path).pixels) for path in images])
    examples = torch.from_numpy(canvases).permute(0, 3, 1, 2).float().contiguous()
    model = export_encoder(ImageTower(examples), examples[:1], folder / MODEL)
    save_text_vectors(folder, text_vectors)
    preprocessing, files = PREPROCESSING["encoder"], {MODEL: model.digest}
    Manifest(name="encoder", kind="encoder", preprocessing=preprocessing, files=files).save(folder)
