"""Passages of text from PDF, Markdown and plain documents."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from cuspid.errors import CuspidError
from cuspid.files import read_text
from cuspid.imaging.load import files_under

SUFFIXES = (".pdf", ".md", ".markdown", ".txt")
PASSAGE = 2000
"""Characters: about 500 tokens."""
MIN_PASSAGE = 40
MAX_PAGES = 10_000
_MARKDOWN = (
    (r"(?s)\A---\n.{0,5000}?\n---\n|<!--.{0,5000}?-->", ""),
    (r"!\[[^\]\n]{0,300}\]\([^)\n]{0,1000}\)|</?[a-zA-Z][^<>\n]{0,300}>", ""),
    (r"\[([^\]\n]{0,300})\]\([^)\n]{0,1000}\)", r"\1"),
    (r"(?m)^#{1,6} +(.*)", r"\n\1\n"),
    (r"(?m)^ {0,3}> ?|^```.*|^[-=|: ]{3,}$|\*\*|`", ""),
    (r"(?<![\w*])[*_](\w[^*_\n]{0,200})[*_](?![\w*])", r"\1"),
)


def read_documents(places: Sequence[Path], problems: list[str]) -> dict[str, str]:
    """Distinct passages, by document and number."""
    found: dict[str, str] = {}
    for place in places:
        below = [path for path in files_under(place) if path.suffix.lower() in SUFFIXES]
        if not below and not place.is_file():
            raise CuspidError(f"{place} is not, and does not hold, a PDF, Markdown or text file.")
        for path in below or [place]:
            try:
                if not (own := list(_passages(_text(path)))):
                    raise CuspidError(f"{path} holds no text. A scanned page needs OCR first.")
            except CuspidError as error:
                problems.append(str(error))
                continue
            for passage in own:
                found.setdefault(passage, f"{path.name}, passage {len(found) + 1}")
    return {key: passage for passage, key in found.items()}


def _text(path: Path) -> str:
    if path.suffix.lower() == ".pdf":
        return _pdf_text(path)
    text = read_text(path)
    for pattern, replacement in _MARKDOWN if path.suffix.lower() != ".txt" else ():
        text = re.sub(pattern, replacement, text)
    return text


def _pdf_text(path: Path) -> str:
    """Without running heads and page numbers, and with broken words and lines joined."""
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(path) as document:
            if len(document) > MAX_PAGES:
                raise CuspidError(f"{path} has more than {MAX_PAGES:,} pages.")
            pages = [page.get_textpage().get_text_range().splitlines() for page in document]
    except pypdfium2.PdfiumError as error:
        raise CuspidError(f"{path} cannot be read as a PDF: {error}") from None

    def shape(line: str) -> str:
        return re.sub(r"\d+", "", line).strip()

    edges = Counter(own for lines in pages for own in set(map(shape, lines[:2] + lines[-2:])))
    running = {own for own, count in edges.items() if count > max(1, len(pages) / 3)} | {""}
    kept = [
        line.strip()
        for lines in pages
        for n, line in enumerate(lines)
        if 2 <= n < len(lines) - 2 or shape(line) not in running
    ]
    full = sorted(map(len, kept))[len(kept) * 3 // 4] if kept else 0
    text = "".join(line + ("\n\n" if len(line) < 0.7 * full else "\n") for line in kept)
    return re.sub(r"[\ufffe\x02\xad]\n?|(?<=[a-z])-\n(?=[a-z])", "", text)


def _passages(text: str) -> Iterator[str]:
    """Whole paragraphs where they fit, and else whole sentences."""
    text = re.sub("[\ufb00-\ufb06]", lambda m: unicodedata.normalize("NFKC", m[0]), text)
    passage = ""
    for block in re.split(r"\n[^\S\n]*\n", text):
        paragraph = re.sub(r"[^\S\n]+", " ", re.sub(r"\n(?![-*•] |\d+\. )", " ", block)).strip()
        pieces = re.findall(
            rf"(?s).{{1,{PASSAGE}}}(?:$|(?<=[.!?]) |(?<=。))|.{{1,{PASSAGE}}}", paragraph
        )
        for piece in pieces:
            if len(passage) >= MIN_PASSAGE and len(passage) + len(piece) > PASSAGE:
                yield passage
                passage = ""
            passage = f"{passage}\n\n{piece}".strip()
    if len(passage) >= MIN_PASSAGE:
        yield passage
