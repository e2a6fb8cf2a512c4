"""What a reader's browser can and cannot get from a real server."""

import re
import time

import pytest

from cuspid.studies.entry import entry_path
from cuspid.studies.store import Study
from cuspid.web.app import create_app
from cuspid.web.guards import Exposure
from cuspid.workspace.accounts import add_account
from cuspid.workspace.store import Workspace
from helpers import run
from study_files import MODELS, make_study, truth_of
from web_server import WebServer

SURE = {"confidence": 4, "complexity": 2, "seconds": 0}
RATED = {"ratings": [{"marks": {"accuracy": n, "clarity": 0}} for n in (1, 2)], "seconds": 0}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    studies = folder / "ws" / "studies"
    make_study(folder, 24, into=studies / "pilot", title="SECRET")
    make_study(folder, into=studies / "twice", arms=["rationale"], answer_first=True)
    with WebServer(folder / "ws") as server:
        yield server


def study_of(server, name="pilot"):
    return Study(server.workspace / "studies" / name)


def reader(server, number, name="pilot"):
    client = server.client()
    client.headers["X-Reader-Token"] = study_of(server, name).standings()[number].token
    client.base_url = f"{server.url}/study/api/"
    return client


def organiser(server):
    client = server.client()
    client.get(entry_path(server.workspace / "studies"))
    return client


def other_routes(server):
    """Every route that the app describes, but for the readers' own."""
    paths = create_app(Workspace(server.workspace), Exposure()).openapi()["paths"]
    for path, methods in (paths | {"/studies": ["get"], "/openapi.json": ["get"]}).items():
        if not path.startswith("/study/"):
            filled = re.sub(r"\{\w+\}", "1", path.replace("{name}", "pilot"))
            yield from ((method.upper(), filled) for method in methods)


def test_each_arm_sends_only_what_it_allows(served):
    client, orders, seen = reader(served, 0), set(), []
    while (response := client.post("screen")).json()["step"]:
        screen = response.json()
        arm, step, question = screen["arm"], screen["step"], screen["question"]
        image = client.get(f"steps/{step}/images/0")
        everything = response.text + str(image.headers) + image.content.decode("latin-1")
        assert not re.search("|".join(("SECRET", "truth", "repeat", *MODELS)), everything)
        assert not {"etag", "last-modified", "content-disposition"} & image.headers.keys()
        n = int(re.search(r"\d+", question["text"]["en"])[0])
        said = [truth_of(n + (n % 3 == 0))]
        assert ("FIRST REASON" in everything) == (arm in ("rationale", "rating"))
        assert ("SECOND REASON" in everything) == (arm == "rating")
        if arm == "rating":
            orders.add(first := "FIRST" in question["responses"][0]["text"])
            seen.append((n, first))
        else:
            assert [r["answer"] for r in question["responses"]] == [said] * (arm != "alone")
        assert client.get(f"steps/{step + 1}/images/0").status_code == 409
        body = RATED if arm == "rating" else SURE | {"answer": ["yes"]}
        after = client.post(f"steps/{step}/response", json=body)
        assert after.status_code == 200 and after.json()["question"] is None
    assert orders == {True, False}
    study = study_of(served)
    stored = study.responses()
    rated = [slot for slot in study.slots if slot.reader == 0 and slot.arm == "rating"]
    assert [(s.item, stored[s].ratings[MODELS[0]]["accuracy"] == 1) for s in rated] == seen


def test_an_answer_is_checked_and_final_and_its_time_is_bounded(served):
    client, started = reader(served, 1), time.time()
    answer = SURE | {"answer": ["no"], "seconds": 5000}
    assert client.post("steps/1/response", json=answer).status_code == 409  # not yet opened
    client.post("screen")
    faults = ({"answer": ["maybe"]}, {"answer": []}, {"confidence": 6}, {"complexity": None})
    for fault in (*faults, {"seconds": -1}):
        assert client.post("steps/1/response", json=answer | fault).status_code in (400, 422)
    assert client.post("steps/1/response", json=answer).status_code == 200
    assert client.post("steps/1/response", json=answer | {"answer": ["yes"]}).status_code == 409
    (stored,) = [r for slot, r in study_of(served).responses().items() if slot.reader == 1]
    assert stored.answer == "no" and 0 < stored.seconds < time.time() - started


def test_help_waits_for_the_first_answer(served):
    client, first = reader(served, 0, "twice"), {"answer": ["no"], "seconds": 0}
    assert "REASON" not in client.post("screen").text
    assert client.post("steps/1/response", json=SURE | first).status_code == 400
    assert "REASON" in client.post("steps/1/first-answer", json=first).text
    assert client.post("steps/1/first-answer", json=first | {"answer": ["yes"]}).status_code == 409
    client.post("steps/1/response", json=SURE | {"answer": ["yes"]})
    (stored,) = study_of(served, "twice").responses().values()
    assert (stored.first_answer, stored.answer) == ("no", "yes")


def test_without_accounts_an_open_study_locks_every_other_route(served):
    client, routes = reader(served, 2), [*other_routes(served), ("GET", "/")]
    assert ("GET", "/api/studies") in routes and ("POST", "/api/session") in routes
    for method, path in routes:
        assert client.request(method, served.url + path).status_code == 403, path
    for path in ("static/study.sqlite", "static/..%2Freading.py", "pilot/study.sqlite"):
        assert client.get(f"{served.url}/study/{path}").status_code == 404


def test_the_organisers_link_works_once_and_ends_when_the_browser_is_handed_over(served):
    link, owner, other = entry_path(served.workspace / "studies"), served.client(), served.client()
    for client in (owner, other):
        client.get(link)
    assert other.get("/api/studies").status_code == 403
    token = owner.get("/api/studies").json()[0]["readers"][0]["token"]
    owner.get(f"/study/{token}")
    assert owner.get("/api/studies").status_code == 403


def test_the_printed_links_lead_to_the_running_server(served):
    printed = run("study", "links", "twice", "--workspace", served.workspace).stdout
    assert (
        printed.split()[2] == f"{served.url}/study/{study_of(served, 'twice').standings()[0].token}"
    )


def test_a_link_can_be_replaced_and_a_study_closed(served):
    owner, old = organiser(served), reader(served, 3)
    owner.post("/api/studies/pilot/readers/3/link")
    assert old.post("screen").status_code == 404
    for name in ("pilot", "twice"):
        owner.put(f"/api/studies/{name}/state", json={"open": False})
    assert reader(served, 3).post("screen").status_code == 410
    assert old.get(f"{served.url}/api/studies").status_code == 200  # no longer locked
    for name in ("pilot", "twice"):
        owner.put(f"/api/studies/{name}/state", json={"open": True})
    assert reader(served, 3).post("screen").status_code == 200


def test_with_accounts_a_reader_needs_none_and_only_an_admin_organises(tmp_path):
    study = make_study(tmp_path, into=tmp_path / "ws" / "studies" / "pilot")
    for role in ("admin", "dentist"):
        add_account(Workspace(tmp_path / "ws"), role, "a long password", role)
    with WebServer(tmp_path / "ws") as server:
        client = reader(server, 0)
        client.post("screen")
        client.post("steps/1/response", json=SURE | {"answer": ["no"]}).raise_for_status()
        for method, path in other_routes(server):
            if path != "/api/session":
                assert client.request(method, server.url + path).status_code == 401, path
        dentist, admin = (server.client(role, "a long password") for role in ("dentist", "admin"))
        for path in ("/api/studies", "/studies/pilot/report", "/studies/pilot/results.zip"):
            assert (dentist.get(path).status_code, admin.get(path).status_code) == (403, 200)
        admin.get(f"/study/{client.headers['X-Reader-Token']}")
        assert admin.get("/api/studies").status_code == 401
        for visitor, status in ((admin, 401), (dentist, 403)):
            for path in ("/studies", "/studies/pilot/report"):
                page = visitor.get(path, headers={"Accept": "text/html"})
                assert page.status_code == status and "<h1" in page.text
        server.kill()
    assert len(study.responses()) == 1
