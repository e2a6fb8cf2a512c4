"""Searching, going back, keeping sets in order, a phone's screen, and Chinese."""

import ast
import json
import re

import pytest
from playwright.sync_api import expect

from cuspid.dental.cephalometry import ALL_MEASURES, FURTHER_LANDMARKS, LANDMARKS
from cuspid.dental.report import Finding, ImageReport
from cuspid.web.app import STATIC
from helpers import save_dicom, save_image
from meta_labels import texture
from web_actions import (
    add_case,
    add_case_read_as,
    add_set,
    answer,
    fill_dialog,
    ok,
    press,
    title,
    type_keys,
)
from web_server import PHONE, watched_page

PLACEHOLDER = re.compile(r"\{\w+\}")
OVERLAPS = """() => {
  const parts = [...document.querySelectorAll("#top, .bar, .films, .tools, .viewer, .chart-area, .panel")];
  const boxes = parts.map((part) => part.getBoundingClientRect());
  const controls = [...document.querySelectorAll("#top a, button, select")].filter((own) => own.checkVisibility() && !own.closest(".films"));
  return [
    ...parts.filter((_, n) => n && boxes[n].top < boxes[n - 1].bottom - 1),
    ...controls.filter((own) => own.getBoundingClientRect().right > innerWidth),
  ].map((own) => own.outerHTML.slice(0, 80));
}"""


def classed(answer):
    finding = Finding(task="skeletal_classification", answer=answer)
    return ImageReport(path="a", view="lateral", width=320, height=240, findings=[finding])


def test_a_case_is_found_by_what_it_shows_and_back_keeps_the_search(browser, site, tmp_path):
    client = site.client()
    second, third = (add_case_read_as(site, tmp_path, classed(own))["id"] for own in ("II", "III"))
    tags = {"PatientName": "Okafor^Ada", "PatientID": "X9"}
    named = add_case(client, save_dicom(tmp_path / "a.dcm", texture(0)[..., 0].copy(), **tags))[
        "id"
    ]

    def found(search):
        cases = ok(client.get("/api/cases", params={"search": search}))
        return {own["id"] for own in cases} & {second, third, named}

    assert found("class II") == found("skeletal class 2") == found("II类") == {second}
    assert found(f"Case {third}") == found(f"病例 {third}") == {third}
    assert found("ada okafor") == found("Okafor^Ada") == found("Okafor, Ada") == {named}

    with watched_page(browser, site.url, viewport=PHONE) as page:
        title(page, "Cases")
        type_keys(page, "/", "okafor")
        expect(page.locator("tbody tr")).to_have_count(1)
        assert page.evaluate(OVERLAPS) == []
        page.locator("tbody a").click()
        expect(page.get_by_role("button", name="Sign off")).to_be_visible()
        assert page.evaluate(OVERLAPS) == []
        expect(page.get_by_role("link", name="Settings")).to_be_in_viewport(ratio=1)
        page.go_back()
        expect(page.get_by_role("searchbox")).to_have_value("okafor")
        expect(page.locator("tbody tr")).to_have_count(1)


def test_a_set_is_sorted_renamed_and_trimmed(browser, site, tmp_path):
    set_id, _ = add_set(site.client(), "Untidy", tmp_path, 1)
    (folder := tmp_path / "more").mkdir()
    for number in range(1, 51):
        save_image(folder / f"{number}.png", texture(0)[:24, :32] + number)
    (folder / "notes.txt").write_text("Not an image")
    with watched_page(
        browser, f"{site.url}/#/sets/{set_id}", viewport=PHONE, expected=[400]
    ) as page:
        page.locator("input[webkitdirectory]").set_input_files(folder)
        answer(page, "more/notes.txt: neither an image", "Close")
        page.locator("summary", has_text="More").click()
        assert page.evaluate(OVERLAPS) == []
        press(page, "Rename the set")
        fill_dialog(page, {"Name": "Tidy"}, "Save")
        title(page, "Tidy")
        press(page, "Next page")
        names = page.locator(".thumb .grow")
        expect(names).to_have_text(["48.png", "49.png", "50.png"])
        names.nth(1).click()
        title(page, "49.png")
        assert page.evaluate(OVERLAPS) == []
        press(page, "Remove the image from the set")
        answer(page, "Delete 49.png", "Delete for good")
        expect(names).to_have_text(["48.png", "50.png"])

        page.get_by_label("Language").select_option("zh")
        page.get_by_role("link", name="标注", exact=True).click()
        press(page, "新建图像集")
        type_keys(page, "Tidy", "<Enter>")
        expect(page.get_by_role("alert")).to_have_text("已有名为“Tidy”的图像集。")


def translations(name):
    chinese = json.loads((STATIC / f"{name}.json").read_text(encoding="utf-8"))
    for text, translation in chinese.items():
        assert {*PLACEHOLDER.findall(text)} == {*PLACEHOLDER.findall(translation)}
    return chinese


def test_every_text_of_the_pages_has_its_chinese():
    scripts = "".join(path.read_text(encoding="utf-8") for path in STATIC.rglob("*.js"))
    texts = set(re.findall(r'(?:\bt\(|Refusal\(\d+, )"([^"]*)"', scripts))
    measures = {name for name in ALL_MEASURES if re.search("[a-z]{4}", name)}
    assert len(texts) > 300
    assert not {*texts, *measures, *LANDMARKS, *FURTHER_LANDMARKS} - translations("zh").keys()


def errors_raised_in(path):
    """The messages, with 0 for each value."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call) and node.exc.args:
            text = node.exc.args[-1]
            parts = text.values if isinstance(text, ast.JoinedStr) else [text]
            yield "".join(str(own.value) if isinstance(own, ast.Constant) else "0" for own in parts)


@pytest.mark.parametrize("folder", ["workspace", "web/routes"])
def test_every_error_that_a_page_can_show_has_its_chinese(folder):
    sentences = sorted(translations("zh-errors"), key=len, reverse=True)
    known = "|".join(
        re.escape(PLACEHOLDER.sub("\0", own)).replace("\0", ".+?") for own in sentences
    )
    in_a_terminal = ("--set", "newer Cuspid", "Cannot open", "0 is not 0")
    messages = [
        text
        for path in (STATIC.parents[1] / folder).glob("*.py")
        for text in errors_raised_in(path)
    ]
    shown = [text for text in messages if not any(part in text for part in in_a_terminal)]
    assert shown and not [text for text in shown if re.search("[a-z]", re.sub(known, "", text))]
