"""Finding out what kind of image each of a set's images is."""

from pathlib import PurePosixPath
from typing import cast

from cuspid.dental.views import RADIOGRAPHS, View
from cuspid.imaging.picture import UnreadableImageError
from cuspid.reading.reader import PREVIEW_SIDE
from cuspid.reading.routing import choose_view
from cuspid.specialists.frames import fit_within
from cuspid.specialists.registry import Specialists
from cuspid.specialists.view import guess_view
from cuspid.workspace.pictures import shown_picture
from cuspid.workspace.schema import SetImage
from cuspid.workspace.store import Workspace


def detected_view(workspace: Workspace, specialists: Specialists, image: SetImage) -> View:
    """A kind of radiograph, `histology`, or else `photo`. It is found once, and then stored."""
    if image.view:
        return cast(View, image.view)
    try:
        picture = shown_picture(workspace.path_of(image.file))
    except UnreadableImageError:
        return "photo"  # the annotator will see that the image does not open
    guess = guess_view(fit_within(picture.pixels, PREVIEW_SIDE), specialists["view"].model)
    found = choose_view(None, picture.view, guess, PurePosixPath(image.name).stem).view
    view: View = found if found in (*RADIOGRAPHS, "histology") else "photo"
    with workspace.writing() as session:
        if row := session.get(SetImage, image.id):
            row.view = view
    return view
