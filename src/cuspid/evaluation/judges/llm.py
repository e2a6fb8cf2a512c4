"""A language model as the judge, through any back end."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from cuspid.datasets.questions import digest_of, text_of
from cuspid.evaluation.judges.protocol import JudgeInput, counted
from cuspid.evaluation.prompts import Prompts
from cuspid.evaluation.records import Verdict
from cuspid.jobs.journal import Journal
from cuspid.vlm.parsing.embedded import json_in
from cuspid.vlm.parsing.sections import normalise, split_sections
from cuspid.vlm.protocol import Message, Model, ModelUnavailableError, Reply, Request

MIN_TOKENS = 512
_NUMBER = r"(-?(?:\d{1,3}(?:\.\d{1,20})?|\.\d{1,20}))(?![\w%]|[.,]\d| ?(?:-|to|or) ?\d)"
_SCALE = r"(?: ?(?:/|out of) ?(\d{1,3}(?:\.0)?))?"
_LABELLED = re.compile(
    rf"""\b(?:score|mark|correctness)["']?(?: is| of)? ?[:=]?\s?["']?{_NUMBER}{_SCALE}"""
)
_BARE = re.compile(rf"{_NUMBER}{_SCALE}\.?")


@dataclass(frozen=True)
class LlmJudge:
    model: Model
    prompts: Prompts
    journal: Journal[Verdict] | None = None
    """Verdicts of an earlier run in the same folder."""

    @property
    def name(self) -> str:
        own = {key: text for key, text in self.prompts.own.items() if key.startswith("judge")}
        return f"{self.model.name}, rubric {digest_of(own)[:8] if own else 1}"

    def verdicts(
        self, cases: Sequence[JudgeInput], repeat: int = 0
    ) -> Iterator[tuple[int, Verdict]]:
        known = {verdict.key: verdict for verdict in self.journal or ()}
        texts = [self._prompt(case) for case in cases]
        keys = [digest_of([self.model.fingerprint, text, repeat]) for text in texts]
        yield from ((n, known[key]) for n, key in enumerate(keys) if key in known)
        waiting = [n for n, key in enumerate(keys) if key not in known]
        requests = (
            Request(
                (Message("user", (texts[n],)),),
                max(self.model.preset.max_tokens, MIN_TOKENS),
                worth_keeping=partial(_is_usable, cases[n]),
            )
            for n in waiting
        )
        left = set(waiting)
        try:
            for index, reply in self.model.run(requests):
                left.remove(n := waiting[index])
                verdict = read_verdict(cases[n], reply).model_copy(update={"key": keys[n]})
                if self.journal and verdict.score is not None:
                    self.journal.add(verdict)
                yield n, verdict
        except ModelUnavailableError as error:
            yield from ((n, Verdict(reason=str(error))) for n in sorted(left))

    def _prompt(self, case: JudgeInput) -> str:
        """As JSON strings, texts cannot break out of their fields."""
        question = case.question
        listed = question.findings if case.kind == "caption" else None
        fields = {
            "question": question.text,
            "reference": question.truth if listed is None else listed,
            "ignore": question.doubted,
            "reply": case.reply,
        }
        quoted = {name: json.dumps(value, ensure_ascii=False) for name, value in fields.items()}
        return self.prompts.fill(f"judge_{case.kind}", **quoted)


def _is_usable(case: JudgeInput, reply: Reply) -> bool:
    return read_verdict(case, reply).score is not None


def read_verdict(case: JudgeInput, reply: Reply) -> Verdict:
    if reply.error:
        return Verdict(reason=reply.error)
    text = split_sections(reply.text).answer
    content = json_in(text)
    if case.kind == "caption":
        verdict = caption_verdict(content)
        items = case.question.findings
        if verdict and verdict.counts and items is not None:
            right, _, missed = verdict.counts
            if right + missed != len(items):
                return Verdict(
                    reason=f"The judge accounted for {right + missed} of {len(items)} findings."
                )
    else:
        verdict = None if reply.cut_off and content is None else _answer_verdict(text, content)
    return verdict or Verdict(reason=f"The judge's reply holds no verdict: {text[:200]!r}")


def _answer_verdict(text: str, content: Any) -> Verdict | None:
    fields = {k.lower(): v for k, v in content.items()} if isinstance(content, dict) else {}
    plain = normalise(text_of(fields["score"]) if "score" in fields else text).lower().strip()
    lines = [line.strip() for line in plain.split("\n")]
    bare = filter(None, (_BARE.fullmatch(lines[n]) for n in (0, -1)))
    matches = list(_LABELLED.finditer(plain)) or bare
    scores = {float(m[1]) / (float(m[2] or 1) or -1) for m in matches}
    if len(scores) != 1 or not 0 <= (score := scores.pop()) <= 1:
        return None
    return Verdict(score=score, reason=text_of(fields.get("reason") if fields else text)[:1000])


def caption_verdict(content: Any) -> Verdict | None:
    """From matched findings, which are counted here, or from the authors' TP, FP and FN."""
    fields = {k.lower(): v for k, v in content.items()} if isinstance(content, dict) else {}
    findings = fields.get("findings", content)
    if isinstance(findings, list):
        sides = [
            [str(f.get(key)).lower() for key in ("in_reference", "in_caption")]
            for f in findings
            if isinstance(f, dict)
        ]
        if len(sides) < len(findings) or any(set(pair) - {"true", "false"} for pair in sides):
            return None
        names = ", ".join(text_of(finding.get("finding")) for finding in findings)
        right, added, missed = map(
            sides.count, (["true"] * 2, ["false", "true"], ["true", "false"])
        )
        return counted(right, added, missed, names[:1000])
    numbers = [
        re.fullmatch(r"(\d{1,3})(?:\.0)?", str(fields.get(k)).strip()) for k in ("tp", "fp", "fn")
    ]
    if not all(numbers):
        return None
    right, added, missed = (int(number[1]) for number in numbers if number)
    return counted(right, added, missed, text_of(fields.get("reason"))[:1000])
