"""The formats that data is imported from and exported to. Light, for the command line's help."""

from typing import Literal

Layout = Literal[
    "folders",
    "yolo",
    "coco",
    "voc",
    "labelme",
    "masks",
    "table",
    "metadent",
    "sharegpt",
    "aariz",
    "isbi",
]
Target = Literal["sharegpt", "swift", "hf", "coco", "dentvlm", "metadent", "mmoral"]
