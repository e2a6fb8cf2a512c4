"""The offline class extractor on MetaDent's sample captions, against its classification labels.

Usage: python perf/class_extractor.py METADENT_FOLDER
"""

import sys
from pathlib import Path

from cuspid.datasets.format import Note
from cuspid.datasets.importers.names import ClassNames
from cuspid.datasets.notes import labels_in
from cuspid.datasets.questions import load_by_image
from cuspid.dental.photo_classes import class_of
from cuspid.stats.intervals import bootstrap, f1


def main(folder: Path) -> None:
    truths, counts = load_by_image(folder / "classification.json"), []
    for stem, caption in load_by_image(folder / "captioning.json").items():
        labels = labels_in(Note(text=caption["description"]), ClassNames())
        found = {class_of(str(a.condition)) for a in labels if not a.uncertain} - {None}
        counts.append((len(found & set(truths[stem])), len(found), len(truths[stem])))
    right, said, true = map(sum, zip(*counts, strict=True))
    print(f"{len(counts)} captions: precision {right / said:.2f}, recall {right / true:.2f}")
    print(f"Micro F1: {bootstrap(counts, f1)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
