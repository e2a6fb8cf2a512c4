"""Ordinary slips of the hand on the label page and in the queue record nothing unmeant."""

import pytest
from playwright.sync_api import expect

from cuspid.datasets.format import load_dataset
from cuspid.workspace.schema import LabelSet, SetImage
from cuspid.workspace.store import Workspace
from helpers import PANORAMIC
from mock_server import images_of
from web_actions import (
    add_set,
    answer,
    drag,
    fill_dialog,
    label_of,
    notes_of,
    ok,
    press,
    put_label,
    saved,
    title,
    type_keys,
    unzipped,
)
from web_server import watched_page


def exported(client, set_id, folder):
    content = client.get(f"/api/sets/{set_id}/export/dataset").content
    return load_dataset(unzipped(content, folder)).items


def test_typing_goes_where_it_was_meant_and_finishing_asks_about_the_unsaid(
    browser, site, tmp_path
):
    client = site.client()
    set_id, (first, second, third) = add_set(client, "Slips", tmp_path, 3)
    with watched_page(browser, f"{site.url}/#/sets/{set_id}/images/{first}") as page:
        title(page, "0.png")
        type_keys(page, "<Enter>", "caries on 36", "<Enter>", "missing 46")
        saved(page)
        type_keys(page, "<Home>", "tooth ", "<End>", "<Enter>", "zzqx")
        expect(page.get_by_role("region", name="Read as")).to_contain_text("Not understood: zzqx")
        page.get_by_role("button", name="Delete the finding").last.dblclick()
        page.get_by_role("button", name="Finish and go on").dblclick(delay=120)
        title(page, "1.png")
        assert notes_of(label_of(client, first)["content"]) == ["caries on 36", "tooth missing 46"]

        type_keys(page, "<Alt+n>", "<Alt+n>")
        expect(page.get_by_role("dialog")).to_contain_text("would count as healthy")
        type_keys(page, "<Enter>")
        expect(page.get_by_role("dialog")).to_have_count(0)
        assert label_of(client, second)["revision"] == 0

        type_keys(page, "<Alt+q>", "Shows a face", "<Enter>")
        title(page, "2.png")
        type_keys(page, "<Enter>", "healthy", "<Control+s>")
        expect(page.get_by_text("Finished", exact=True)).to_be_visible()
        type_keys(page, "<Escape>", "[")
        title(page, "1.png")
        type_keys(page, "<Enter>", "plaque", "<Alt+n>")
        answer(page, "This image was skipped: Shows a face", "Cancel")
        saved(page)
    assert [label_of(client, own)["state"] for own in (second, third)] == ["skipped", "done"]


def test_a_finished_label_counts_as_it_was_until_it_is_finished_again(browser, site, tmp_path):
    client, other = site.client(), site.client("other")
    set_id, (image,) = add_set(client, "Edited", tmp_path, 1)
    ok(put_label(client, image, "caries on 16"))
    ok(put_label(other, image, "calculus"))
    address = f"{site.url}/#/sets/{set_id}/images/{image}"

    def conditions(name):
        return {own.condition for own in exported(client, set_id, tmp_path / name)[0].labels}

    with watched_page(browser, f"{address}?settle=1") as page:
        press(page.get_by_role("region", name="other"), "Take this label")
        type_keys(page, "<Control+s>")
        expect(page.get_by_text("Finished", exact=True)).to_be_visible()
        page.get_by_label("Finding 1").click()
        type_keys(page, "<End>", " and gingivitis")
        saved(page)
        assert conditions("typed") == {"calculus"}
        page.reload()
        expect(page.get_by_label("Finding 1")).to_have_value("calculus and gingivitis")
        page.get_by_label("Finding 1").click()
        type_keys(page, "<End>", ".")
        page.goto(address)
        answer(page, "Finish your changes?", "Finish")
        expect(page.get_by_label("Finding 1")).to_have_value("caries on 16")

        page.get_by_label("Finding 1").click()
        type_keys(page, "<End>", " and 2")
        expect(page.get_by_text("Unfinished changes")).to_be_visible()
        saved(page)
        type_keys(page, "<Control+z>")
        expect(page.get_by_text("Finished", exact=True)).to_be_visible()
        saved(page)
    assert conditions("undone") == {"calculus", "gingivitis"}
    assert label_of(client, image)["changes"] is None


def test_the_view_the_notation_and_the_crop_are_followed(browser, site, server, tmp_path):
    client = site.client()
    set_id = ok(client.post("/api/sets", json={"name": "Views"}))["id"]
    ok(
        client.post(
            f"/api/sets/{set_id}/upload", files={"files": ("a.jpg", PANORAMIC.read_bytes())}
        )
    )
    ok(client.post("/api/models", json={"name": "openai:cropped", "base_url": server.url}))
    server.respond = lambda body: "<think>Hmm.</think>Calculus on tooth 41."
    with watched_page(browser, f"{site.url}/#/sets/{set_id}") as page:
        page.get_by_label("Tooth notation").select_option("universal")
        page.locator(".thumb").click()
        view = page.get_by_role("combobox", name="View")
        expect(view.locator(":checked")).to_contain_text("Panoramic")
        type_keys(page, "<Enter>", "caries #14", "<Alt+x>")
        expect(page.locator(".read-as .chip")).to_have_text(["Caries #14"])
        drag(page, (0.25, 0.1), (0.5, 0.9))
        press(page, "Ask a model to describe")
        page.get_by_role("combobox", name="Model").select_option("openai:cropped")
        answer(page, "The cropped part of the image goes to", "Ask")
        press(page, "Confirm")
        expect(page.get_by_label("Overall description")).to_have_value("Calculus on tooth #25.")
        type_keys(page, "<Control+s>")
        expect(page.get_by_text("Finished", exact=True)).to_be_visible()
        saved(page)
        (item,) = exported(client, set_id, tmp_path / "detected")
        view.select_option("periapical")
        type_keys(page, "<Control+s>")
        expect(page.get_by_text("Finished", exact=True)).to_be_visible()
        saved(page)
    assert {(own.condition, own.tooth) for own in item.labels} == {
        ("caries", "26"),
        ("calculus", "41"),
    }
    assert item.view == "panoramic" and "gingivitis" not in item.absent
    assert exported(client, set_id, tmp_path / "chosen")[0].view == "periapical"
    (sent,) = images_of(server.bodies[-1])
    assert sent.width / sent.height == pytest.approx(0.25 * item.width / (0.8 * item.height), 0.1)
    ok(client.delete("/api/models/openai:cropped"))


def test_a_double_click_dismisses_one_suggestion(browser, site, tmp_path):
    set_id, (image,) = add_set(site.client(), "Offered", tmp_path, 1)
    blank = {
        "teeth": [],
        "contours": [],
        "probability": 0.9,
        "uncertain": False,
        "experimental": False,
    }
    offers = [blank | {"task": task} for task in ("caries", "calculus", "gingivitis")]
    workspace = Workspace(site.workspace)
    with workspace.writing() as session:
        row, own = session.get(SetImage, image), session.get(LabelSet, set_id)
        row.reading, row.certainty, own.suggesting = {"suggestions": offers}, 0.5, True
    workspace.close()
    with watched_page(browser, f"{site.url}/#/sets/{set_id}/images/{image}") as page:
        page.get_by_role("button", name="Dismiss").first.dblclick()
        saved(page)
        expect(page.locator(".suggested .prose")).to_have_text(["Calculus", "Gingivitis"])


def test_moving_on_keeps_the_ticks_and_each_reviewer_keeps_their_verdict(browser, site, tmp_path):
    client, colleague = site.client(), site.client("colleague")
    set_id, (image,) = add_set(client, "Queued", tmp_path, 1)
    ok(put_label(client, image, "caries on 16"))
    queue = ok(client.post(f"/api/sets/{set_id}/queue?count=3"))
    first = ok(client.get(f"/api/queues/{queue}"))["questions"][0]["id"]
    ok(colleague.put(f"/api/questions/{first}?revision=0", json={"errors": ["omission"]}))
    with watched_page(browser, f"{site.url}/#/questions/{queue}") as page:
        title(page, "Question 1")
        expect(page.get_by_role("checkbox", checked=True)).to_have_count(0)
        type_keys(page, "5", "]")
        title(page, "Question 2")
        page.get_by_label("Comment").click()
        type_keys(page, "unsure")
        press(page, "Next question (])")
        fill_dialog(page, {}, "Discard the changes")
        title(page, "Question 3")
    questions = ok(client.get(f"/api/queues/{queue}"))["questions"]
    assert [own["errors"] for own in questions] == [["wrong_tooth", "omission"], None, None]
    assert ok(colleague.get(f"/api/questions/{first}"))["errors"] == ["omission"]
