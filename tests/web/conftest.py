import pytest

from helpers import run
from web_actions import ok
from web_server import PASSWORD, WebServer


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One server without accounts, for the tests that leave it so."""
    with WebServer(tmp_path_factory.mktemp("site") / "workspace") as server:
        yield server
        assert not server.log


@pytest.fixture(scope="session")
def clinic(tmp_path_factory):
    """One server with accounts: `owner`, an admin, and `annotator`."""
    workspace = tmp_path_factory.mktemp("clinic") / "workspace"
    added = run("workspace", "account", "owner", "--workspace", workspace, input=f"{PASSWORD}\n")
    assert "as admin" in added.stdout
    with WebServer(workspace, "--allow-host", "localhost", "--max-upload", 1) as server:
        account = {"name": "annotator", "password": PASSWORD, "role": "annotator"}
        ok(server.client("owner", PASSWORD).post("/api/accounts", json=account))
        yield server
