"""The vision-language models that people may choose in the browser, and asking them."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib.util import find_spec
from urllib.parse import urlsplit

from pydantic import BaseModel, Field
from sqlalchemy import delete, select

from cuspid.dental.geometry import Box
from cuspid.errors import CuspidError
from cuspid.reading.conversation import Conversation, Response
from cuspid.reading.evidence import evidence_text, masked
from cuspid.reading.material import Exhibit, gather_material
from cuspid.reading.models import ModelOptions, open_model
from cuspid.reading.reader import CaseReader
from cuspid.vlm.protocol import OWN_MODEL, Message, Model
from cuspid.workspace.case_reading import OpenImage
from cuspid.workspace.pictures import shown_picture
from cuspid.workspace.records import Line, Prose, WorkspaceModel
from cuspid.workspace.schema import ChatModel, SetImage
from cuspid.workspace.store import Workspace

FRAMES = 8

Material = list[str | Exhibit]


class NewModel(WorkspaceModel):
    name: Line
    """`hf:NAME_OR_FOLDER`, or `openai:NAME`."""
    base_url: str = Field(default="", max_length=2000)
    api_key: str = Field(default="", max_length=2000)


class Offered(BaseModel):
    name: str
    host: str | None
    """Where the images would go; None for a model that runs on the server itself."""
    removable: bool


class Exchange(WorkspaceModel):
    question: Prose
    reply: Prose


class _Resumed(Conversation):
    def resume(self, history: Sequence[Exchange]) -> None:
        for past in history:
            asked = Message("user", (*([] if self.turns else self._opening), past.question))
            self.turns += [asked, Message("assistant", (past.reply,))]


class Assistant:
    """Keeps one local model loaded. Replies are never cached, so a deleted case leaves none."""

    def __init__(self, workspace: Workspace, names: Sequence[str] = ()) -> None:
        """`names` are further models. An `openai:` one takes its address from the environment."""
        self._workspace = workspace
        for name in names:
            _check_name(name)
        runs_here = all(map(find_spec, ("torch", "transformers", "peft")))
        self._named = list(dict.fromkeys([*names, *[OWN_MODEL] * runs_here]))
        self.local = [name for name in self._named if not name.startswith("openai:")]
        self._loaded: Model | None = None
        self._busy = threading.Lock()

    def _added(self) -> dict[str, ChatModel]:
        with self._workspace.reading() as session:
            return {row.name: row for row in session.scalars(select(ChatModel))}

    def offered(self) -> list[Offered]:
        added = self._added()
        urls = dict.fromkeys(self._named, os.environ.get("OPENAI_BASE_URL", ""))
        urls |= {name: row.base_url for name, row in added.items()}
        return [
            Offered(
                name=name,
                host=urlsplit(url).hostname or "?" if name.startswith("openai:") else None,
                removable=name in added,
            )
            for name, url in urls.items()
        ]

    def add(self, new: NewModel) -> None:
        row = ChatModel(**{field: text.strip() for field, text in new.model_dump().items()})
        _check_name(row.name)
        if row.name.startswith("openai:"):
            if not row.base_url:
                raise CuspidError("Give the endpoint's address, such as http://localhost:8000/v1.")
            open_model(row.name, _options(row))  # checks the address, and sends nothing
        with self._workspace.writing() as session:
            session.merge(row)

    def remove(self, name: str) -> None:
        with self._workspace.writing() as session:
            session.execute(delete(ChatModel).where(ChatModel.name == name))
        self._workspace.purge([])

    @contextmanager
    def _model(self, name: str) -> Iterator[Model]:
        row = self._added().get(name)
        if row is None and name not in self._named:
            raise CuspidError("That model is not on offer. An admin can add it under Settings.")
        if name.startswith("openai:"):
            yield open_model(name, _options(row))
            return
        with self._busy:
            if self._loaded is None or self._loaded.name != name:
                self._loaded = None  # frees the old one first
                self._loaded = open_model(name, _options(None))
            yield self._loaded

    def ask(
        self,
        name: str,
        reader: CaseReader,
        material: Material,
        question: str,
        *,
        evidence: str = "",
        history: Sequence[Exchange] = (),
        on_text: Callable[[str], None] | None = None,
    ) -> Response:
        with self._model(name) as model:
            told = [evidence] if evidence and model.preset.takes_evidence else []
            talk = _Resumed(model, [*material, *told], reader, grounding=False, masks=())
            talk.resume(history)
            response = talk.ask(question, on_text)
        for mark in response.marks:
            mark.path = ""
        return response


def _check_name(name: str) -> None:
    scheme, _, rest = name.partition(":")
    if name != OWN_MODEL and not (scheme in ("hf", "openai") and rest):
        raise CuspidError(f"A model's name is {OWN_MODEL}, hf:NAME_OR_FOLDER or openai:NAME.")


def _options(row: ChatModel | None) -> ModelOptions:
    """An endpoint that was added in the browser gets its own key, never the environment's."""
    own = ModelOptions(base_url=row.base_url, api_key=row.api_key) if row else ModelOptions()
    return own | ModelOptions(cache=False)


def case_material(image: OpenImage, reader: CaseReader) -> tuple[Material, str]:
    """The image as shown, masks and all, and the corrected reading of it in words."""
    report, lang = image.result and image.result.report, reader.say.lang
    if report and report.view in ("video", "scan3d"):
        parts = (p for p in gather_material([image.path], FRAMES, lang) if isinstance(p, Exhibit))
        return [_covered(part, image.corrections.masks) for part in parts], ""
    return [Exhibit(image.path, image.picture())], evidence_text(report, lang) if report else ""


def _covered(exhibit: Exhibit, masks: Sequence[Box]) -> Exhibit:
    pixels = masked(exhibit.picture.pixels, masks)
    return replace(exhibit, picture=replace(exhibit.picture, pixels=pixels))


def label_material(workspace: Workspace, image: SetImage, region: Box | None) -> Material:
    """The image, then the part of it in `region`, which is given as fractions."""
    path = workspace.path_of(image.file)
    picture = shown_picture(path)
    if region is None:
        return [Exhibit(path, picture)]
    x1, y1, x2, y2 = (
        int(share * side) for share, side in zip(region, picture.size_wh * 2, strict=True)
    )
    part = replace(picture, pixels=picture.pixels[y1 : y2 + 1, x1 : x2 + 1].copy())
    return [Exhibit(path, picture), Exhibit(path, part)]
