"""Ordinary slips on the case page record nothing unmeant. The readings here are built by hand."""

import pytest
from playwright.sync_api import expect

from cuspid.dental.conditions import conditions
from cuspid.dental.report import Finding, ImageReport, Site, Tooth
from web_actions import add_case_read_as, answer, drag, fill_dialog, press, read_case, type_keys
from web_server import watched_page


def photo():
    """Four teeth, an outlined lesion, an experimental finding, and 28 conditions denied."""
    boxes = {
        fdi: (40 + 60 * n, 60, 95 + 60 * n, 150) for n, fdi in enumerate(("12", "11", "21", "22"))
    }
    teeth = [
        Tooth(
            fdi=fdi,
            box=(x1, y1, x2, y2),
            outline=[(x1, y1), (x2, y1), (x2, y2), (x1, y2)],
            confidence=0.9,
        )
        for fdi, (x1, y1, x2, y2) in boxes.items()
    ]
    lesion = Site(tooth="11", box=(110, 70, 140, 100), outline=[(110, 70), (140, 70), (125, 100)])
    stained = [Site(tooth=fdi, box=boxes[fdi]) for fdi in ("12", "21", "22")]
    flagged = [
        Finding(task="caries", answer="yes", probability=0.9, sites=[lesion]),
        Finding(task="calculus", answer="yes", probability=0.7, sites=stained, experimental=True),
    ]
    others = [
        t
        for t, own in conditions().items()
        if own.kind == "yes_no" and t not in ("caries", "calculus")
    ]
    denied = [Finding(task=task, answer="no", probability=0.1) for task in others[:28]]
    return ImageReport(
        path="a", view="front", width=320, height=240, teeth=teeth, findings=flagged + denied
    )


@pytest.fixture
def opened(browser, site, tmp_path):
    """The page of a case with two photos, and a function that gives its images as stored."""
    case, client = add_case_read_as(site, tmp_path, photo(), photo()), site.client()
    with watched_page(browser, f"{site.url}/#/cases/{case['id']}") as page:
        yield page, lambda: read_case(client, case["id"])["images"]


def card(page, task):
    return page.locator(f"article[data-task={task}]")


def test_a_note_or_an_area_leaves_the_verdict_alone(opened):
    page, images = opened
    expect(page.locator("polygon.tooth")).to_have_count(4)
    expect(page.locator(".site polygon")).to_have_count(1)
    expect(page.locator("article:visible")).to_have_count(2)

    card(page, "caries").get_by_role("button", name="Reject").dblclick(delay=120)
    expect(card(page, "caries").locator(".verdict")).to_have_text("Rejected")
    press(card(page, "caries"), "Edit")
    page.get_by_label("Your note").click()
    type_keys(page, "a stain")
    fill_dialog(page, {}, "Save")

    card(page, "calculus").locator(".heading").click()
    press(page, "Mark an area")
    drag(page, (0.2, 0.7), (0.4, 0.9))
    expect(page.get_by_role("dialog").get_by_role("checkbox", checked=True)).to_have_count(1)
    fill_dialog(page, {}, "Save")
    reviews = images()[0]["corrections"]["reviews"]
    assert (reviews["caries"]["verdict"], reviews["caries"]["note"]) == ("rejected", "a stain")
    assert [place["tooth"] for place in reviews["calculus"]["places"]] == [None]

    press(card(page, "caries"), "Edit")
    fill_dialog(page, {"Answer": "yes"}, "Save")
    expect(card(page, "caries").locator("b")).to_have_text("Caries")


def test_undo_stays_on_its_image_and_a_new_view_asks_first(opened):
    page, images = opened
    press(card(page, "caries"), "Accept")
    expect(card(page, "caries").locator(".verdict")).to_have_text("Accepted")
    type_keys(page, "]")
    page.locator(".cell[data-teeth='22']").click()
    press(page, "Correct the number")
    fill_dialog(page, {"Its right number": "23"}, "Save")

    view = page.get_by_role("combobox", name="View")
    view.select_option("upper")
    answer(page, "your corrections of their numbers are dropped", "Cancel")
    expect(view).to_have_value("")
    view.select_option("front")
    expect(page.get_by_role("button", name="Sign off")).to_be_enabled()
    press(page, "Turn clockwise (T)")
    answer(page, "Read this image again?", "Continue")
    picture = page.locator(".viewer-stage > img")
    for keys, width in (
        ("", "240"),
        ("<Control+z>", "320"),
        ("<Control+y>", "240"),
        ("<Control+z>", "320"),
    ):
        type_keys(page, keys)
        expect(picture).to_have_attribute("width", width)
    assert images()[1]["corrections"]["numbers"] == {"22": "23"}
    type_keys(page, *["<Control+z>"] * 4)
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    first, second = images()
    assert first["corrections"]["reviews"]["caries"]["verdict"] == "accepted"
    assert not second["corrections"]["numbers"] and second["setup"]["view"] is None
