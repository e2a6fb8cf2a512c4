"""What tests do in the web app, through its API and through its pages."""

import io
import time
import zipfile

from playwright.sync_api import expect

from cuspid.workspace.case_search import index_case
from cuspid.workspace.schema import CaseImage, StoredCase
from cuspid.workspace.store import Workspace
from helpers import save_image
from meta_labels import texture

expect.set_options(timeout=15_000)


def ok(response):
    assert response.is_success, response.text
    return (
        response.json()
        if "json" in response.headers.get("content-type", "") and response.content
        else None
    )


def read_case(client, case_id):
    """Once its images have been read."""
    while (case := ok(client.get(f"/api/cases/{case_id}")))["waiting"]:
        time.sleep(0.1)
    return case


def add_case(client, *paths):
    files = [("files", (path.name, path.read_bytes())) for path in paths]
    return read_case(client, ok(client.post("/api/cases/upload", files=files))[0])


def add_case_read_as(server, folder, *reports):
    """A case of drawn pictures, each with one of these reports in place of the model's."""
    client = server.client()
    paths = [save_image(folder / f"{n}.png", texture(n)) for n in range(len(reports))]
    case = add_case(client, *paths)
    workspace = Workspace(server.workspace)
    with workspace.writing() as session:
        for image, report in zip(case["images"], reports, strict=True):
            session.get(CaseImage, image["id"]).reading = report.model_dump(mode="json")
        index_case(session, session.get(StoredCase, case["id"]))
    workspace.close()
    return read_case(client, case["id"])


def add_set(client, name, folder, count):
    """A set of drawn pictures. Returns its id and theirs."""
    set_id = ok(client.post("/api/sets", json={"name": name}))["id"]
    paths = [save_image(folder / f"{n}.png", texture(n)) for n in range(count)]
    files = [("files", (path.name, path.read_bytes())) for path in paths]
    ok(client.post(f"/api/sets/{set_id}/upload", files=files))
    return set_id, [image["id"] for image in ok(client.get(f"/api/sets/{set_id}/images"))]


def put_label(client, image_id, *notes, revision=0):
    content = {"items": [{"description": note} for note in notes]}
    address = f"/api/set-images/{image_id}/label?revision={revision}"
    return client.put(address, json={"state": "done", "content": content})


def label_of(client, image_id, kind="label"):
    return ok(client.get(f"/api/set-images/{image_id}/{kind}"))["label"]


def notes_of(content):
    return [item["description"] for item in content["items"]]


def title(page, name):
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()


def saved(page):
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()


def type_keys(page, *keys):
    """Text is typed key by key; a name in angle brackets, such as <Enter>, is pressed."""
    for key in keys:
        page.keyboard.press(key[1:-1]) if key.startswith("<") else page.keyboard.type(key)


def answer(page, question, reply):
    """Press `reply` in the dialog whose text holds `question`."""
    dialog = page.get_by_role("dialog").filter(has_text=question)
    press(dialog, reply)
    expect(dialog).to_have_count(0)


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def fill_dialog(page, values, confirm):
    """Values by label."""
    dialog = page.get_by_role("dialog")
    for label, value in values.items():
        control = dialog.locator("label.field", has=page.get_by_text(label, exact=True))
        control = control.locator("input, select, textarea")
        is_list = control.evaluate("element => element.matches('select')")
        control.select_option(value) if is_list else control.fill(value)
    press(dialog, confirm)
    expect(dialog).to_have_count(0)


def downloaded(scope, menu, item):
    page = getattr(scope, "page", scope)
    if menu:
        page.locator("summary", has_text=menu).click()
    with page.expect_download() as download:
        press(scope, item)
    return download.value.path().read_bytes()


def unzipped(content, folder):
    """The one folder in an archive."""
    zipfile.ZipFile(io.BytesIO(content)).extractall(folder)
    (inner,) = folder.iterdir()
    return inner


def on_image(page, x, y):
    """The place on screen of a point, given as fractions of the image."""
    image = page.locator(".viewer-stage > img")
    expect(image).to_be_visible()
    box = image.bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def drag(page, *points):
    first, *rest = (on_image(page, *point) for point in points)
    page.mouse.move(*first)
    page.mouse.down()
    for point in rest:
        page.mouse.move(*point, steps=2)
    page.mouse.up()
