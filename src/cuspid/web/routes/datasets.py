"""Downloads of many images: corrections and labels as datasets, and a set as a MetaDent folder."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, Depends, Response

from cuspid.errors import CuspidError
from cuspid.web.access import Id, Store, dentist
from cuspid.web.transfer import zipped
from cuspid.workspace.datasets import corrections_dataset, count_case_images, labels_dataset
from cuspid.workspace.labels import ANYONE, SetTally, tally_of
from cuspid.workspace.metadent import export_metadent
from cuspid.workspace.sets import describe_set
from cuspid.workspace.store import Workspace

router = APIRouter(tags=["exports"], dependencies=[Depends(dentist)])

_COUNTED = "A zip file. The headers `Cuspid-Images` and `Cuspid-Left-Out` count the images."


def _counted(store: Workspace, name: str, total: int, write: Callable[[Path], int]) -> Response:
    """`write` fills a folder, and says how many of the `total` images went in."""
    written: list[int] = []
    response = zipped(store, name, lambda out: written.append(write(out)))
    response.headers["Cuspid-Images"] = str(written[0])
    response.headers["Cuspid-Left-Out"] = str(max(total - written[0], 0))
    return response


@router.get("/corrections/dataset", response_class=Response, response_description=_COUNTED)
def export_corrections(store: Store) -> Response:
    def write(out: Path) -> int:
        if (dataset := corrections_dataset(store, out)) is None:
            raise CuspidError("No case has been corrected or signed off yet.")
        return len(dataset.items)

    return _counted(store, "corrections", count_case_images(store), write)


@router.get("/sets/{set_id}/tally")
def get_tally(set_id: Id, store: Store) -> SetTally:
    """What an export of the set would hold, and what it would leave out."""
    describe_set(store, set_id, ANYONE)
    return tally_of(store, set_id)


@router.get("/sets/{set_id}/export/{kind}", response_class=Response, response_description=_COUNTED)
def export_set(
    set_id: Id, kind: Literal["dataset", "metadent"], store: Store, everything: bool = True
) -> Response:
    """Without `everything`, a MetaDent folder holds only what a dataset would, and no drafts."""

    def write_dataset(out: Path) -> int:
        if (dataset := labels_dataset(store, set_id, out)) is None:
            raise CuspidError("This set has no finished labels that its annotators agree on.")
        return len(dataset.items)

    def write_metadent(out: Path) -> int:
        return export_metadent(store, set_id, out, everything=everything).total()

    own = describe_set(store, set_id, ANYONE)
    if kind == "dataset":
        return _counted(store, own.name, own.size, write_dataset)
    return _counted(store, f"{own.name}-metadent", own.size, write_metadent)
