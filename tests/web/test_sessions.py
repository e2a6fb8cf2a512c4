"""Who is working, across a browser's tabs; and what a role keeps out of sight."""

from playwright.sync_api import expect

from web_actions import (
    add_set,
    answer,
    fill_dialog,
    label_of,
    notes_of,
    ok,
    press,
    put_label,
    saved,
    title,
    type_keys,
)
from web_server import PASSWORD, watched_page


def test_a_tab_never_saves_under_a_name_that_it_does_not_show(browser, site, tmp_path):
    set_id, (image,) = add_set(site.client(), "Names", tmp_path, 1)
    ok(put_label(site.client("Dr Li"), image, "plaque"))
    address = f"{site.url}/#/sets/{set_id}/images/{image}"

    def become(tab, name):
        tab.get_by_title("Change who is working").click()
        with tab.expect_event("load"):
            type_keys(tab, "<Control+a>", name, "<Enter>")

    with watched_page(browser, address, expected=[412]) as page:
        become(page, "dr. li")
        expect(page.get_by_title("Change who is working")).to_have_text("Dr Li")
        expect(page.get_by_label("Finding 1")).to_have_value("plaque")

        other = page.context.new_page()
        other.goto(f"{site.url}/#/sets")
        become(other, "Dr Wu")
        expect(page.get_by_label("Finding 1")).to_have_count(0)
        answer(page, "Dr Wu is now working in this browser", "Go on as Dr Li")
        expect(other.get_by_role("dialog")).to_contain_text("Dr Li is now working")
        other.close()

        # A change that no tab announces is met at the next save.
        page.request.post(f"{site.url}/api/session", data={"name": "Dr Wu"})
        page.get_by_label("Finding 1").click()
        type_keys(page, "<End>", " on 11")
        answer(page, "Dr Wu is now working in this browser", "Go on as Dr Li")
        saved(page)
    assert notes_of(label_of(site.client("DR LI"), image)["changes"]) == ["plaque on 11"]
    assert label_of(site.client("Dr Wu"), image)["revision"] == 0


def test_signing_out_hides_every_tab_and_refusals_are_pages(browser, clinic, tmp_path):
    set_id, _ = add_set(clinic.client("owner", PASSWORD), "Private", tmp_path, 1)
    with watched_page(browser, f"{clinic.url}/studies", expected=[401, 403]) as page:
        fill_dialog(page, {"Your name": "annotator", "Password": PASSWORD}, "Sign in")
        expect(page.get_by_role("alert")).to_have_text("This needs an account with the role admin.")
        page.goto(f"{clinic.url}/#/sets/{set_id}")
        title(page, "Private")
        other = page.context.new_page()
        other.goto(clinic.url)
        press(other, "Sign out annotator")
        expect(page.get_by_role("dialog")).to_contain_text("Sign in to Cuspid")
        assert "Private" not in page.content()
        fill_dialog(other, {"Your name": "annotator", "Password": PASSWORD}, "Sign in")
        title(page, "Private")


def test_an_annotator_gets_neither_others_labels_nor_their_verdicts(clinic, tmp_path):
    owner, annotator = (clinic.client(name, PASSWORD) for name in ("owner", "annotator"))
    set_id, (image,) = add_set(owner, "Asked", tmp_path, 1)
    ok(put_label(owner, image, "caries on 16"))
    queue = ok(owner.post(f"/api/sets/{set_id}/queue?count=1"))
    question = f"/api/questions/{ok(owner.get(f'/api/queues/{queue}'))['questions'][0]['id']}"
    (picture,) = ok(owner.put(f"{question}?revision=0", json={"errors": ["other"]}))["images"]
    closed = [f"/api/queues/{queue}", question, f"/api/queue-images/{picture['id']}"]
    never = [
        f"/api/queues/{queue}/export",
        f"/api/sets/{set_id}/images?show=disputed",
        f"/api/sets/{set_id}/tally",
    ]
    assert {annotator.get(path).status_code for path in closed + never} == {403}
    assert annotator.put(f"{question}?revision=0", json={"errors": []}).status_code == 403
    assert not ok(annotator.get("/api/queues"))

    ok(owner.put(f"/api/queues/{queue}/shared", json={"on": True}))
    seen = ok(annotator.get(question))
    assert picture["labels"] and not (
        seen["images"][0]["labels"] or seen["errors"] or seen["others"]
    )
    assert ok(annotator.get(f"/api/queues/{queue}"))["rates"] is None
    assert {annotator.get(path).status_code for path in never} == {403}
