"""Any endpoint that speaks OpenAI's chat completions."""

import base64
import io
import json
import os
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import lru_cache
from itertools import islice
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import openai

from cuspid.errors import CuspidError
from cuspid.vlm.logprobs import label_probabilities
from cuspid.vlm.presets import Preset
from cuspid.vlm.protocol import NOT_ASKED, Image, Message, ModelUnavailableError, Reply, Request

RETRIES = 3
TIMEOUT_SECONDS = 600
GIVE_UP_AFTER = 8
"""Requests in a row that fail after their retries, before the rest of a batch is not sent."""

_OPTIONAL = ("max_tokens", "temperature", "logprobs", "stream_options", "repetition_penalty")
_BAD_KEY = re.compile(r"\bapi[ _]key\b", re.IGNORECASE)
"""Gemini answers a bad key with 400."""
_MODERATION = re.compile(r"moderation|flagged|content.(?:policy|filter)", re.IGNORECASE)
"""Gateways answer 403 to one request that they object to."""


class EndpointModel:
    scores_labels = False

    def __init__(
        self, model: str, base_url: str, preset: Preset, concurrency: int, key: str | None = None
    ) -> None:
        """Without `key`, that in OPENAI_API_KEY is sent."""
        self.host = _host_of(base_url)
        self.name, self.preset, self.concurrency = f"openai:{model}", preset, concurrency
        self.fingerprint = json.dumps([model, base_url.rstrip("/")])
        self._model = model
        self._key = (os.environ.get("OPENAI_API_KEY", "") if key is None else key).strip()
        if not (self._key.isascii() and self._key.isprintable()):
            holder = "OPENAI_API_KEY" if key is None else "The key"
            raise CuspidError(f"{holder} holds characters that a key cannot have.")
        address, _, query = base_url.partition("?")
        self._client = openai.OpenAI(
            base_url=address,
            default_query=dict(parse_qsl(query)),  # such as Azure's api-version
            api_key=self._key or "none",  # local servers need no key, but the SDK wants one
            max_retries=RETRIES,  # it backs off, and waits as long as Retry-After says
            timeout=openai.Timeout(TIMEOUT_SECONDS, connect=10),
            # A redirect would send the images to a host that the user did not name.
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )
        self._refused: set[str] = set()
        self._reached = False
        self._encoding = threading.Lock()

    def run(
        self, requests: Iterable[Request], on_text: Callable[[str], None] | None = None
    ) -> Iterator[tuple[int, Reply]]:
        waiting = enumerate(requests)
        running: dict[Future[Reply], int] = {}
        failures: list[Reply] = []
        pool = ThreadPoolExecutor(self.concurrency)
        try:
            while True:
                # One request goes alone at first, to meet a bad key or a refused setting once.
                room = self.concurrency if self._reached or failures else 1
                room = 0 if len(failures) >= GIVE_UP_AFTER else max(room - len(running), 0)
                for index, request in islice(waiting, room):
                    running[pool.submit(self._ask, request, on_text)] = index
                if not running:
                    break
                done = wait(running, return_when=FIRST_COMPLETED).done
                for future in sorted(done, key=lambda f: f.exception() is not None):
                    reply = future.result()
                    failures = [] if reply.reached_model else [*failures, reply]
                    yield running.pop(future), reply
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        for index, _ in waiting:
            yield index, Reply(error=f"{NOT_ASKED} {failures[-1].error}")

    def _ask(self, request: Request, on_text: Callable[[str], None] | None) -> Reply:
        messages = [self._message(message) for message in request.messages]
        if self.preset.system:
            messages.insert(0, {"role": "system", "content": self.preset.system})
        while True:
            refused = set(self._refused)
            settings = self._settings(request, refused, streamed=on_text is not None)
            try:
                reply = self._send(messages, settings, request.labels, on_text)
            except openai.APIStatusError as error:
                if setting := _refused_setting(error, settings):
                    self._refused.add(setting)
                    continue
                return self._failure(error)
            except openai.APIConnectionError as error:
                if isinstance(error, openai.APITimeoutError) and self._reached:
                    return Reply(error=f"{self.host} did not answer in time.")
                if self._reached and "connect" not in type(error.__cause__).__name__.lower():
                    return Reply(error=f"{self.host} dropped the connection.")
                raise ModelUnavailableError(
                    f"Cannot reach {self.host}. Is the server running, and is --base-url right?"
                ) from None
            except Exception as error:  # a reply or a stream that is not a chat completion
                return Reply(error=f"{self.host} sent an unreadable reply: {self._safe(error)}")
            self._reached = True
            return reply

    def _settings(self, request: Request, refused: set[str], *, streamed: bool) -> dict[str, Any]:
        limit = "max_completion_tokens" if "max_tokens" in refused else "max_tokens"
        settings: dict[str, Any] = {limit: request.max_tokens, "temperature": request.temperature}
        if request.labels and "logprobs" not in refused:
            settings |= {"logprobs": True, "top_logprobs": 5}
        if streamed:
            settings["stream_options"] = {"include_usage": True}
        if self.preset.repetition_penalty != 1:
            settings["repetition_penalty"] = self.preset.repetition_penalty
        return {name: value for name, value in settings.items() if name not in refused}

    def _send(
        self,
        messages: list[Any],
        settings: dict[str, Any],
        labels: Sequence[str],
        on_text: Callable[[str], None] | None,
    ) -> Reply:
        create = self._client.chat.completions.create
        text, refusal, ending, usage = "", "", None, None
        chances: dict[str, float] = {}
        if on_text is None:
            response = create(model=self._model, messages=messages, extra_body=settings)
            if not response.choices:  # some gateways put an error into a successful response
                raise ValueError(getattr(response, "error", None) or "it holds no choices")
            choice, usage = response.choices[0], response.usage
            text, refusal = _joined(choice.message.content), choice.message.refusal or ""
            ending = choice.finish_reason
            if choice.logprobs and choice.logprobs.content:
                chances = label_probabilities(choice.logprobs.content, labels, text)
        else:
            stream = create(model=self._model, messages=messages, stream=True, extra_body=settings)
            for chunk in stream:
                usage = chunk.usage or usage
                for part in (chunk.choices or [])[:1]:
                    ending = part.finish_reason or ending
                    refusal += (part.delta and part.delta.refusal) or ""
                    if piece := _joined(part.delta and part.delta.content):
                        text += piece
                        on_text(piece)
        reply = Reply(
            text=text.encode(errors="replace").decode(),
            # A stream that just stops has been cut off too.
            cut_off=ending in ("length", "content_filter") or bool(on_text and text and not ending),
            probabilities=chances,
            prompt_tokens=(usage and usage.prompt_tokens) or 0,
            reply_tokens=(usage and usage.completion_tokens) or 0,
            settings=settings,
        )
        if refusal:
            reply.error = f"The model declined: {self._safe(refusal)}"
        elif not text.strip() and ending == "length":
            reply.error = "The model used up its tokens before it answered. Raise --max-tokens."
        elif not text.strip():
            reply.error = f"The reply was empty (finish reason: {ending or 'none given'})."
        return reply

    def _failure(self, error: openai.APIStatusError) -> Reply:
        said = f"{self.host} answered {error.status_code}: {self._safe(_message_of(error))}"
        if error.status_code == 403 and _MODERATION.search(said):
            return Reply(error=said)
        if error.status_code in (401, 403) or (error.status_code == 400 and _BAD_KEY.search(said)):
            advice = "Check OPENAI_API_KEY." if self._key else "Set OPENAI_API_KEY."
        elif error.status_code in (404, 405) or error.status_code < 400:
            advice = "Check the model's name, and --base-url, which usually ends in /v1."
        elif error.status_code == 402 or error.code == "insufficient_quota":
            advice = "The account has no credit left."
        else:
            return Reply(error=said)
        raise ModelUnavailableError(f"{said.rstrip('.')}. {advice}")

    def _safe(self, message: object) -> str:
        """A short line for reports and logs. Servers sometimes repeat the key."""
        line = " ".join(str(message).split())
        return (line.replace(self._key, "***") if len(self._key) > 5 else line)[:300]

    def _message(self, message: Message) -> dict[str, Any]:
        if all(isinstance(part, str) for part in message.parts):
            return {"role": message.role, "content": "".join(map(str, message.parts))}
        with self._encoding:
            content = [
                {"type": "text", "text": part}
                if isinstance(part, str)
                else {"type": "image_url", "image_url": {"url": _data_url(part, self.preset)}}
                for part in message.parts
            ]
        return {"role": message.role, "content": content}


@lru_cache(maxsize=2)
def _data_url(image: Image, preset: Preset) -> str:
    """Resized here, because a server hides its own resizing and boxes depend on it."""
    buffer = io.BytesIO()
    image.resized(preset.seen_size(image.size_wh)).save(buffer, "JPEG", quality=95)
    return "data:image/jpeg;base64," + base64.b64encode(buffer.getvalue()).decode()


def _joined(content: Any) -> str:
    """A message's text. Some servers send it as a list of parts."""
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content if part.get("type") == "text")
    return str(content or "")


def _host_of(base_url: str) -> str:
    try:
        parts = urlsplit(base_url)
        if parts.scheme in ("http", "https") and parts.hostname and base_url.isprintable():
            return f"{parts.hostname}:{parts.port}" if parts.port else parts.hostname
    except ValueError:
        pass
    raise CuspidError("--base-url should look like http://localhost:8000/v1.")


def _message_of(error: openai.APIStatusError) -> str:
    body: Any = error.body
    if isinstance(body, list) and body and isinstance(body[0], dict):  # as Gemini sends it
        body = body[0].get("error", body[0])
    if not isinstance(body, dict):
        body = {}
    return str(body.get("message") or body.get("detail") or error.body or error.message)


def _refused_setting(error: openai.APIStatusError, settings: dict[str, Any]) -> str | None:
    """The optional setting that an error complains of. Names of models go stale; errors do not."""
    if error.status_code not in (400, 403, 422, 501):
        return None
    said = f"{error.param} {_message_of(error)}".lower()
    if "max_tokens" in said and not re.search(r"max_completion_tokens'? instead|support", said):
        said = said.replace("max_tokens", "")  # a limit that is merely too large
    return next((name for name in _OPTIONAL if name in settings and name in said), None)
