"""The chat and the list of models, against an endpoint whose replies the tests choose."""

import time
from itertools import count

import pytest
from playwright.sync_api import expect

from cuspid.web.replies import shown_reply
from helpers import save_image
from meta_labels import texture
from mock_server import Fault, text_of
from web_actions import add_case, answer, fill_dialog, ok, press, type_keys
from web_server import watched_page


@pytest.fixture
def client(site):
    """The models that a test adds are removed after it."""
    yield (client := site.client())
    for model in ok(client.get("/api/models")):
        ok(client.delete(f"/api/models/{model['name']}"))


def endless(body):
    for number in count():
        time.sleep(0.01)
        yield f"Line {number}\n\n"


def test_a_reply_is_followed_stopped_and_shown_as_what_it_is(
    browser, site, client, server, tmp_path
):
    case = add_case(client, save_image(tmp_path / "a.png", texture(0)))
    model = {"name": "openai:talker", "base_url": server.url}
    ok(client.post("/api/models", json=model))

    def ask(respond, question="And?"):
        server.respond = respond
        page.get_by_role("textbox", name="Question").click()
        type_keys(page, "<Control+a>", question, "<Enter>")

    with watched_page(browser, f"{site.url}/#/cases/{case['id']}", expected=[409]) as page:
        page.get_by_label("Tooth notation").select_option("universal")
        expect(page.locator("main:not([inert])")).to_be_visible()
        page.get_by_role("tab", name="Chat").click()
        page.get_by_role("combobox", name="Model").select_option("openai:talker")
        log = page.get_by_role("log")

        ask(
            lambda body: "<think>Let me see.</think>**Caries** on tooth 26:\n- deep",
            "Is #14 sound?",
        )
        expect(log.locator(".reply strong")).to_have_text("Caries")
        expect(log.locator(".reply")).to_contain_text("tooth #14")
        expect(log.get_by_text("Let me see.")).to_be_hidden()
        expect(page.get_by_role("button", name="Ask", exact=True)).to_be_visible()
        assert "Is #26 sound?" in text_of(server.bodies[-1])

        ask(endless)
        expect(log.get_by_text("Line 40", exact=True)).to_be_attached()
        page.get_by_role("button", name="Stop").click(delay=300)
        expect(log.get_by_text("You stopped the reply.")).to_be_in_viewport()

        ask(lambda body: iter(["It is a"]))
        expect(log.get_by_text("The reply was cut off.")).to_be_in_viewport()

        ask(lambda body: Fault(401, "bad key"))
        error = log.get_by_role("alert").last
        expect(error).to_contain_text("bad key. An admin can check")
        expect(error).to_be_in_viewport()
        assert "OPENAI" not in error.inner_text()

        asked = len(server.bodies)
        ok(
            client.post(
                "/api/models",
                json=model | {"base_url": server.url.replace("127.0.0.1", "localhost")},
            )
        )
        ask(lambda body: "Moved")
        expect(error).to_contain_text("Nothing was sent.")
        expect(page.get_by_text(f"goes to localhost:{server.server_port}")).to_contain_text(
            "its findings"
        )
        assert len(server.bodies) == asked


def test_models_are_edited_and_replaced_or_deleted_only_on_a_yes(browser, site, client, server):
    for name in ("openai:one", "openai:two"):
        ok(client.post("/api/models", json={"name": name, "base_url": server.url, "api_key": "k"}))

    def stored():
        return {
            m["name"]: (m["base_url"], m["has_key"])
            for m in ok(client.get("/api/models"))
            if m["removable"]
        }

    elsewhere = server.url.replace("127.0.0.1", "localhost")
    with watched_page(browser, f"{site.url}/#/settings") as page:
        press(page, "Add a model")
        page.get_by_label("Model name").click()
        type_keys(page, "one", "<Tab>", elsewhere, "<Enter>")
        answer(page, "Replace openai:one?", "Cancel")
        answer(page, "Nothing was replaced", "Cancel")
        press(page, "Edit openai:one")
        fill_dialog(page, {"Model name": "first"}, "Save")
        press(page, "Edit openai:two")
        fill_dialog(page, {"Address": elsewhere}, "Save")
        assert stored() == {"openai:first": (server.url, True), "openai:two": (elsewhere, False)}
        page.get_by_role("button", name="Delete openai:first").dblclick()
        answer(page, "Delete openai:first", "Delete for good")
    assert list(stored()) == ["openai:two"]


def test_a_models_markup_links_and_images_stay_text():
    reply = "<img src=x onerror=f()> ![a](http://other.test/a.png) [b](javascript:f()) <http://other.test>"
    html = shown_reply(reply, "fdi")["answer_html"]
    assert html.count("<") == 2 and html.startswith("<p>&lt;img")


def test_only_the_teeth_of_a_reply_change_notation():
    reply = "11. Caries on 36 (46 is sound), 12 mm long, at <box>[12, 34, 56, 78]</box>."
    expected = reply.replace("on 36", "on #19").replace("(46", "(#30")
    assert shown_reply(reply, "universal")["text"] == expected
