"""From label to dataset, in Chromium."""

import json

import pytest
from playwright.sync_api import expect

from cuspid.datasets.format import load_dataset
from helpers import PANORAMIC, run
from meta_labels import write_meta_labels
from web_actions import (
    add_set,
    answer,
    downloaded,
    drag,
    fill_dialog,
    ok,
    on_image,
    press,
    put_label,
    saved,
    title,
    unzipped,
)
from web_server import TABLET, watched_page


def test_from_label_to_dataset(browser, site, tmp_path):
    source = write_meta_labels(tmp_path / "source", 3)
    with watched_page(browser, f"{site.url}/#/sets") as page:
        press(page, "New set")
        fill_dialog(page, {"Name": "Photos"}, "Create")
        page.locator("input[webkitdirectory]").set_input_files(source / "images")
        expect(page.locator(".thumb")).to_have_count(3)
        names = page.locator(".thumb .grow").all_inner_texts()
        press(page, "Label the next")
        title(page, names[0])

        page.get_by_label("Overall description").fill("Frontal view")
        page.keyboard.press("Escape")
        page.keyboard.press("Enter")
        page.keyboard.type("Caries on #16")
        page.keyboard.press("Alt+p")
        drag(page, (0.2, 0.2), (0.5, 0.2), (0.5, 0.6), (0.2, 0.6))
        page.keyboard.press("Enter")
        page.keyboard.type("Calculus")
        page.keyboard.press("Alt+u")
        page.keyboard.press("Alt+p")
        for corner in ((0.6, 0.6), (0.8, 0.6), (0.8, 0.8)):
            page.mouse.click(*on_image(page, *corner))
        page.keyboard.press("Enter")
        outlines = page.locator("polygon.outline")
        page.mouse.click(*on_image(page, 0.3, 0.3))
        for key, left in (("Delete", 1), ("Control+z", 2), ("Control+y", 1), ("Control+z", 2)):
            page.keyboard.press(key)
            expect(outlines).to_have_count(left)
        page.keyboard.press("Alt+x")
        drag(page, (0.1, 0.1), (0.9, 0.9))
        saved(page)
        page.reload()
        expect(outlines).to_have_count(2)
        expect(page.locator(".chip").first).to_contain_text("#16")

        page.keyboard.press("Alt+n")
        title(page, names[1])
        page.keyboard.press("Alt+q")
        fill_dialog(page, {"Reason": "Blurred"}, "Skip")
        title(page, names[2])
        page.keyboard.press("Control+Enter")
        answer(page, "would count as healthy", "Finish")
        expect(page.locator(".thumb .badge")).to_have_text(["Finished", "Skipped", "Finished"])

        folder = unzipped(downloaded(page, "More", "Export as a dataset"), tmp_path / "dataset")
        expect(page.locator("#toast")).to_have_text("Images exported: 2. Left out: 1.")
        page.locator("summary", has_text="More").click()
        press(page, "Export as a MetaDent folder")
        expect(page.get_by_role("dialog")).to_contain_text("Skipped: 1")
        page.get_by_label("Export every image").check()
        meta = unzipped(downloaded(page, None, "Export"), tmp_path / "meta")
        press(page.locator("main"), "Label the next")
        page.locator("summary", has_text="More").click()
        press(page, "Build questions to review")
        title(page, "Question 1")
        page.keyboard.press("Enter")
        title(page, "Question 2")
        page.keyboard.press("5")
        page.keyboard.press("Enter")
        title(page, "Question 3")
        page.get_by_label("Show").select_option("wrong_tooth")
        title(page, "Question 2")
        press(page, "Error rates")
        expect(page.get_by_role("row", name="Wrong tooth")).to_contain_text("50%")
        press(page, "Close")
        page.get_by_role("link", name="Questions to review").click()
        verdicts = downloaded(page.get_by_role("row", name="Photos"), None, "Export the verdicts")
    (tmp_path / "review.csv").write_bytes(verdicts)
    rates = json.loads(
        run("data", "review", "--verdicts", tmp_path / "review.csv", "--json").stdout
    )
    assert (rates["reviewed"], list(rates["by_type"])) == (2, ["wrong_tooth"])

    ill, healthy = load_dataset(folder).items
    caries, calculus = ill.labels
    assert (caries.condition, caries.tooth, caries.uncertain) == ("caries", "16", False)
    assert caries.box == pytest.approx((64, 48, 160, 144), abs=1) and len(caries.outline) in (4, 5)
    assert calculus.uncertain and len(calculus.outline) == 3
    assert ill.crop == pytest.approx((32, 24, 288, 216), abs=1) and ill.view == "front"
    assert "caries" in healthy.absent and not healthy.labels
    assert json.loads(next(meta.glob("meta/*/skip.json")).read_text())["reason"] == "Blurred"
    built = run("data", "build", folder, "--out", tmp_path / "built")
    assert built.returncode == 0 and load_dataset(tmp_path / "built").samples, built.stderr


def test_two_annotators_settle_a_disagreement(browser, site, tmp_path):
    first, second = site.client("first"), site.client("second")
    set_id, ids = add_set(first, "Twice", tmp_path, 2)
    for client, notes in ((first, ["Caries on 16"]), (second, ["16龋坏", "Calculus"])):
        ok(put_label(client, ids[0], *notes))
        ok(put_label(client, ids[1], "Gingivitis"))
    assert "Calculus" not in first.get(f"/api/set-images/{ids[0]}/label").text

    with watched_page(browser, f"{site.url}/#/sets/{set_id}/agreement", viewport=TABLET) as page:
        expect(page.get_by_text("κ = 0.79")).to_be_visible()
        expect(page.get_by_text("By condition")).to_contain_text("differ: 0.")
        page.get_by_role("link", name="Settle the next").click()
        expect(page.locator(".chip.differs")).to_have_text(["Calculus"])
        press(page, "Settle and go on")
        fill_dialog(page, {}, "Cancel")  # nothing was taken, which would mean a healthy mouth
        press(page.get_by_role("region", name="second"), "Take this label")
        press(page, "Settle and go on")
        expect(page.get_by_text("No disagreement is left.")).to_be_visible()
    folder = unzipped(first.get(f"/api/sets/{set_id}/export/dataset").content, tmp_path / "out")
    assert {own.condition for own in load_dataset(folder).items[0].labels} == {"caries", "calculus"}


def test_suggestions_count_only_once_confirmed(browser, site, server):
    client = site.client()
    set_id = ok(client.post("/api/sets", json={"name": "Suggested"}))["id"]
    ok(
        client.post(
            f"/api/sets/{set_id}/upload", files={"files": ("a.jpg", PANORAMIC.read_bytes())}
        )
    )
    ok(client.post("/api/models", json={"name": "openai:describer", "base_url": server.url}))
    server.respond = lambda body: "A panoramic radiograph."
    with watched_page(browser, f"{site.url}/#/sets/{set_id}?order=uncertain") as page:
        page.get_by_label("Model suggestions").check()
        page.get_by_title("The model's uncertainty").click()
        suggestion = page.locator(".suggested", has_text="Impacted")
        expect(suggestion).to_be_visible()
        address = f"/api/set-images/{page.url.split('/')[-1].split('?')[0]}/label"
        press(page, "Ask a model to describe")
        page.get_by_role("combobox", name="Model").select_option("openai:describer")
        fill_dialog(page, {}, "Ask")
        description = page.locator(".suggested", has_text="A panoramic radiograph.")
        expect(description.get_by_role("button", name="Confirm")).to_be_visible()
        page.keyboard.press("Control+s")
        answer(page, "would count as healthy", "Finish")
        saved(page)
        content = ok(client.get(address))["label"]["content"]
        assert not content["items"] and not content["overallDescription"]

        press(suggestion, "Confirm")
        press(description, "Confirm")
        expect(page.get_by_text("Model-written")).to_be_visible()
        page.keyboard.press("Control+s")
        expect(page.get_by_text("Finished", exact=True)).to_be_visible()
        saved(page)
    label = ok(client.get(address))["label"]
    assert label["content"]["items"][0]["autoGenerated"] is True
    assert label["content"]["overallDescription"] == "A panoramic radiograph."
    assert {claim[0] for claim in label["claims"]} == {"impacted_tooth"}
    ok(client.delete("/api/models/openai:describer"))


def test_a_second_window_or_a_lost_connection_loses_nothing(browser, site, tmp_path):
    client = site.client()
    set_id, (image,) = add_set(client, "Windows", tmp_path, 1)
    address = f"/api/set-images/{image}/label"
    with watched_page(
        browser, f"{site.url}/#/sets/{set_id}/images/{image}", expected=[409, 503]
    ) as page:
        overall = page.get_by_label("Overall description")
        expect(overall).to_be_visible()
        ok(put_label(client, image, "Plaque"))
        overall.fill("Mine")
        press(page, "Load the saved one")
        expect(page.get_by_label("Finding 1")).to_have_value("Plaque")
        assert ok(client.get(address))["label"]["revision"] == 1

        page.route(f"**{address}/changes?*", lambda route: route.fulfill(status=503), times=1)
        page.keyboard.press("Control+z")
        expect(page.get_by_text("Not saved", exact=True)).to_be_visible()
        saved(page)
    assert ok(client.get(address))["label"]["changes"]["overallDescription"] == "Mine"
