"""Readers and their organiser in a real browser."""

import re

import pytest

from cuspid.studies.entry import entry_path
from cuspid.studies.store import Study
from study_files import MODELS, make_study, truth_of
from web_server import TABLET, WebServer, watched_page

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=60_000)
PHONE = {"width": 390, "height": 844}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    studies = folder / "ws" / "studies"
    make_study(folder, 4, into=studies / "pilot", instructions="Use a <dim> room.")
    (folder / "lists.csv").write_text(
        "id,image,task,truth,prediction\n1,SECRET-no/0.jpg|SECRET-yes/1.jpg,facial profile,none,上颌前突\n",
        encoding="utf-8",
    )
    keys = {"items": "lists.csv", "models": {"m": "lists.csv"}, "readers": {"senior": ["王医生"]}}
    keys |= {"arms": ["answer"], "answer_first": True, "language": "zh", "repeat": 0}
    make_study(folder, into=studies / "twice", **keys)
    keys = {"arms": ["alone", "rating"], "repeat": 0, "shared": 0, "readers": {"junior": 3}}
    keys["dimensions"] = [{"name": "clarity", "scale": [0, 10]}, {"name": "tone", "scale": [-2, 2]}]
    make_study(folder, 3, into=studies / "wide", **keys)
    with WebServer(folder / "ws") as server:
        yield server


def link_of(server, reader, name="pilot"):
    study = Study(server.workspace / "studies" / name)
    return study, f"{server.url}/study/{study.standings()[reader].token}"


def opened(page, step):
    """The number of the item, once it is on screen and its clock runs."""
    page.wait_for_selector(f".reading[data-step='{step}'] .viewer-stage img:visible")
    page.get_by_role("button", name=re.compile("Pause|暂停")).wait_for()
    return int(re.search(r"\d+|$", page.inner_text(".question h1"))[0] or -1)


def by_mouse(page, n):
    page.get_by_label(truth_of(n).title(), exact=True).check()
    page.check("[name=confidence] [value='4']")
    page.check("[name=complexity] [value='2']")
    page.get_by_role("button", name="Submit").click()


def by_keyboard(page, n):
    page.keyboard.type(("1" if truth_of(n) == "yes" else "2") + "42\n")


@pytest.mark.parametrize(("reader", "answer"), [(0, by_mouse), (5, by_keyboard)])
def test_a_reader_goes_through_every_arm(browser, served, reader, answer):
    study, link = link_of(served, reader)
    slots = [slot for slot in study.slots if slot.reader == reader]
    with watched_page(browser, link) as page:
        for step, slot in enumerate(slots, 1):
            if not slot.repeat:  # each arm here is one item and its repeat
                expect(page.locator(".notice")).to_contain_text("Use a <dim> room.")
                page.get_by_role("button", name="Start").click()
            assert opened(page, step) == slot.item
            shown = page.locator(".response").all_inner_texts()
            assert len(shown) == {"alone": 0, "rating": 2}.get(slot.arm, 1)
            assert all(("<img src=x>" in text) == (slot.arm != "answer") for text in shown)
            if slot.arm != "rating":
                answer(page, slot.item)
                continue
            page.keyboard.press("Enter")
            expect(page.get_by_role("alert")).to_have_text("Something is still unanswered.")
            page.keyboard.type("".join("52" if "FIRST" in text else "10" for text in shown))
            page.locator(".response", has_text="SECOND").locator("textarea").fill("Poor, 1 of 5")
            page.get_by_role("button", name="Submit").click()
        expect(page.locator("h1")).to_have_text("All done. Thank you.")
    stored = study.responses()
    assert {slot.arm for slot in slots} == {"alone", "answer", "rationale", "rating"}
    for slot in slots:
        given = stored[slot]
        assert given.seconds > 0
        if slot.arm == "rating":
            best, worst = {"accuracy": 5, "clarity": 2}, {"accuracy": 1, "clarity": 0}
            assert given.ratings == {MODELS[0]: best, MODELS[1]: worst}
            assert given.comments == {MODELS[1]: "Poor, 1 of 5"}
        else:
            assert (given.answer, given.confidence, given.complexity) == (truth_of(slot.item), 4, 2)


def checked(page):
    return [box.get_attribute("value") for box in page.locator("form input:checked").all()]


def test_a_key_never_changes_what_was_clicked_or_skips_instructions(browser, served):
    study, link = link_of(served, 0, "wide")
    with watched_page(browser, link) as page:
        expect(page.locator(".notice")).to_contain_text("Part 1 of 2. It has 1 of your 2 items.")
        page.get_by_role("button", name="Start").click()
        opened(page, 1)
        page.get_by_text("Yes", exact=True).click()
        page.keyboard.type("2")
        assert checked(page) == ["yes", "2"]
        page.get_by_text("No", exact=True).click()
        page.keyboard.type("31")
        assert checked(page) == ["no", "2", "3"]
        page.keyboard.press("Backspace")
        page.keyboard.type("5\n")
        expect(page.locator("h1")).to_have_text("Rating responses")
        page.keyboard.type("\n \n")
        expect(page.locator("header")).to_contain_text("Part 2 of 20 of 1 done(1 of 2 in all)")
        assert not page.locator(".notice button:focus").count()
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        opened(page, 2)
        page.keyboard.type("10-21 0")
        assert checked(page) == ["10", "-2", "1", "0"]
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("All done. Thank you.")
    answer, rated = (given for slot, given in study.responses().items() if slot.reader == 0)
    assert (answer.answer, answer.confidence, answer.complexity) == ("no", 2, 5)
    assert {tuple(marks.values()) for marks in rated.ratings.values()} == {(10, -2), (1, 0)}


def test_marks_and_comments_outlive_a_closed_tab_and_fit_a_phone(browser, served):
    study, link = link_of(served, 1, "wide")
    with watched_page(browser, link) as page:
        page.get_by_role("button", name="Start").click()
        by_keyboard(page, opened(page, 1))
        page.get_by_role("button", name="Start").click()
        opened(page, 2)
        page.keyboard.type("7")
        page.locator("textarea").last.click()
        page.keyboard.type("Part 2 is poor")
        with page.expect_response(lambda sent: "is poor" in (sent.request.post_data or "")):
            page.get_by_role("button", name="Pause").click()
    with watched_page(browser, link, viewport=PHONE) as page:
        page.get_by_role("button", name="Start").click()
        opened(page, 2)
        assert checked(page) == ["7"]
        expect(page.locator("textarea").last).to_have_value("Part 2 is poor")
        for part in page.locator("header > *, .viewer-stage, .choice, .submit").all():
            box = part.bounding_box()
            assert 0 <= box["x"] <= box["x"] + box["width"] <= PHONE["width"]
    assert sum(slot.reader == 1 for slot in study.responses()) == 1


def test_pauses_idleness_and_a_closed_tab_are_not_counted(browser, served):
    _, link = link_of(served, 1)
    with watched_page(browser, link) as page:
        page.clock.install()
        page.reload()
        page.get_by_role("button", name="Start").click()
        n = opened(page, 1)
        page.clock.fast_forward(100_000)
        page.keyboard.type("1p")
        expect(page.locator("h1")).to_have_text("Paused")
        assert not page.locator("img").count()
        page.clock.fast_forward(3_600_000)
        page.get_by_role("button", name="Continue").click()
        opened(page, 1)
        expect(page.get_by_label("Yes", exact=True)).to_be_checked()
        page.clock.fast_forward(600_000)
        page.get_by_role("button", name="Continue").click()  # it paused by itself
        opened(page, 1)
        with page.expect_request("**/response") as sent:
            by_mouse(page, n)
        assert 100 < sent.value.post_data_json["seconds"] < 200
        opened(page, 2)
        with page.expect_response("**/time") as kept:
            page.get_by_role("button", name="Pause").click()
        assert kept.value.ok
    with watched_page(browser, link) as page:
        with page.expect_response(lambda response: response.request.method == "POST") as resumed:
            page.get_by_role("button", name="Continue").click()
        assert opened(page, 2) == n and resumed.value.json()["question"]["seconds"] > 0


def test_a_list_answered_twice_in_chinese_on_a_tablet(browser, served):
    study, link = link_of(served, 0, "twice")
    with watched_page(browser, link, viewport=TABLET) as page:
        page.get_by_role("button", name="开始").click()
        opened(page, 1)
        page.get_by_role("button", name="影像 2").click()
        page.get_by_label("下颌后缩").check()
        page.get_by_label("以上均无").check()
        page.get_by_role("button", name="保存并查看模型答案").click()
        expect(page.locator(".said")).to_have_text("上颌前突")
        page.get_by_role("button", name="暂停").click()
        page.get_by_role("button", name="English").click()
        page.get_by_role("button", name="Continue").click()
        opened(page, 1)
        expect(page.get_by_label("None of these")).to_be_checked()
        page.get_by_label("Maxillary protrusion").check()
        page.check("[name=confidence] [value='1']")
        page.check("[name=complexity] [value='5']")
        page.get_by_role("button", name="Submit").click()
        expect(page.locator("h1")).to_have_text("All done. Thank you.")
    (given,) = study.responses().values()
    assert (given.first_answer, given.answer) == ("none", "maxillary_protrusion")


def test_the_organiser_sees_progress_and_the_report_and_a_reader_does_not(browser, served):
    _, link = link_of(served, 2)
    with watched_page(browser, link, expected=(403, 404)) as page:
        page.get_by_role("button", name="Start").click()
        by_keyboard(page, opened(page, 1))
        opened(page, 2)
        page.goto(f"{served.url}/studies")
        expect(page.locator("h1").first).to_have_text("A reader study is open")
        page.goto(link[:-1])
        expect(page.locator("h1")).to_contain_text("This link does not work")
        page.request.get(served.url + entry_path(served.workspace / "studies"))
        page.goto(f"{served.url}/studies")
        expect(page.locator("tr", has_text="junior-3").first).to_contain_text("1/2")
        page.get_by_role("link", name="Report").first.click()
        expect(page.locator("#table-accuracy")).to_contain_text("Dentist alone")
