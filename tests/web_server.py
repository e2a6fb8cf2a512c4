"""A real `cuspid serve` on loopback, and browser pages that fail on any console error."""

import re
import subprocess
import sys
from contextlib import contextmanager

import httpx

DESKTOP = {"width": 1440, "height": 900}
PHONE = {"width": 390, "height": 844}
PASSWORD = "a long password"
TABLET = {"width": 820, "height": 1180}


class WebServer:
    """The command, in a process of its own. `url` has no trailing slash."""

    def __init__(self, workspace, *arguments):
        self.workspace, self._log = workspace, workspace.with_name(f"{workspace.name}.log")
        command = ["serve", "--workspace", workspace, "--port", 0, "--no-browser", *arguments]
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "cuspid", *map(str, command)],
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        announced = re.search(r"(https?://[^/\s]+)\S*", self.process.stdout.readline())
        assert announced, self.log
        self.entry, self.url = announced[0], announced[1]

    @property
    def log(self):
        return self._log.read_text()

    def client(self, name=None, password=""):
        """An HTTP client, signed in if a name is given."""
        client = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        if name:
            client.post(
                "/api/session", json={"name": name, "password": password}
            ).raise_for_status()
        return client

    def kill(self):
        """As `kill -9` does."""
        self.process.kill()
        self.process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.returncode is None:
            self.kill()


@contextmanager
def watched_page(browser, url, *, viewport=DESKTOP, expected=(), **options):
    """A page in a fresh profile. `expected` holds HTTP statuses that the test provokes."""
    context = browser.new_context(viewport=viewport, **options)
    context.set_default_timeout(60_000)
    page, faults = context.new_page(), []
    origin = "/".join(url.split("/")[:3])

    def on_console(message):
        if message.type == "error" and not any(f"status of {n}" in message.text for n in expected):
            faults.append(message.text)

    def on_request(request):
        if not request.url.startswith((origin, "blob:", "data:")):
            faults.append(f"A request left the server: {request.url}")

    page.on("console", on_console)
    page.on("pageerror", lambda error: faults.append(error.stack or str(error)))
    page.on("request", on_request)
    try:
        page.goto(url)
        yield page
    finally:
        context.close()
        assert not faults, faults
