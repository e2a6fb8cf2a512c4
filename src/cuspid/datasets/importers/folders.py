"""Class folders: each image is labelled with the name of the folder it lies in."""

from cuspid.datasets.importers.intake import MEDIA_SUFFIXES, Intake, images_under, split_named
from cuspid.dental.conditions import plain
from cuspid.dental.views import VIEWS


def import_folders(intake: Intake) -> None:
    """A folder named after a view sets the view. Images in no class folder have no label."""
    for image in images_under(intake.root, MEDIA_SUFFIXES):
        if item := intake.item(image):
            folders = image.relative_to(intake.root).parent.parts
            names = [name for name in folders if not split_named(name) and plain(name) != "images"]
            for name in names:
                if view := next((view for view in VIEWS if view == plain(name)), None):
                    item.view = view if item.is_still else item.view
                else:
                    intake.add_label(item, name, str(image))
