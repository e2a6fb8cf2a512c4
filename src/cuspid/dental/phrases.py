"""The words of a report, in English or Chinese."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from cuspid.dental.conditions import Language, conditions, packaged
from cuspid.dental.report import BUILTIN, DENTIST, Answer, Finding, Performance, Site
from cuspid.dental.teeth import PRIMARY, Notation, is_upper, to_notation

EVEN_ODDS = 0.5


@cache
def _catalogue() -> dict[str, dict[Language, str]]:
    catalogue: dict[str, dict[Language, str]] = packaged("phrases.yaml")
    return catalogue


@dataclass(frozen=True)
class Phrases:
    lang: Language = "en"
    notation: Notation = "fdi"

    def __call__(self, key: str, /, **values: object) -> str:
        return _catalogue()[key][self.lang].format(**values)

    def join(self, parts: Iterable[str]) -> str:
        return self("list_separator").join(parts)

    def tooth(self, fdi: str) -> str:
        return to_notation(fdi, self.notation)

    def teeth(self, numbers: Iterable[str | None]) -> str:
        return self.join(self.tooth(fdi) for fdi in numbers if fdi)

    def tooth_kind(self, fdi: str) -> str:
        """A tooth without its side, such as "an upper first molar"."""
        kind = self(f"primary_{fdi[1]}" if fdi in PRIMARY else f"permanent_{fdi[1]}")
        return self("an_upper" if is_upper(fdi) else "a_lower", kind=kind)

    def site(self, site: Site) -> str:
        """Its tooth, as far as that is known; empty if it names none."""
        if site.tooth:
            return self.tooth(site.tooth)
        return self.tooth_kind(site.tooth_kind) if site.tooth_kind else ""

    def sites(self, sites: Iterable[Site]) -> str:
        return self.join(dict.fromkeys(filter(None, map(self.site, sites))))

    def task(self, task: str, *, diagnosed: bool = False) -> str:
        """What an image can show of it, or a dentist's diagnosis. Cancer needs a biopsy."""
        known = conditions().get(task)
        if known is None:
            return task
        if diagnosed and not known.referral:
            return known.name(self.lang)
        return known.seen.get(self.lang, known.name(self.lang))

    def title(self, task: str, *, diagnosed: bool = False) -> str:
        name = self.task(task, diagnosed=diagnosed)
        return name[:1].upper() + name[1:]

    def title_of(self, finding: Finding) -> str:
        return self.title(finding.task, diagnosed=finding.is_diagnosis)

    def view(self, view: str) -> str:
        """Its name within a sentence."""
        name = self(f"view_{view}")
        return name if name[1:2].isupper() else name.lower()

    def measure(self, name: str) -> str:
        """An acronym is the same in every language."""
        return self(f"measure_{name}") if f"measure_{name}" in _catalogue() else name

    def source(self, source: str) -> str:
        return self(f"source_{source}") if source in (BUILTIN, DENTIST) else source

    def answer(self, answer: Answer) -> str:
        if isinstance(answer, list):
            return self.join(map(self.task, answer)) or self("answer_none")
        if all(task in conditions() for task in answer.split(",")):
            return self.answer(answer.split(","))
        if answer in ("I", "II", "III"):
            return self("answer_class", numeral=answer)
        return self(f"answer_{answer}") if f"answer_{answer}" in _catalogue() else answer

    def verdict(self, task: str, answer: Answer, probability: float | None = None) -> str:
        """An answer to a task. One that bears on cancer is never a plain yes or no.

        A rare condition is flagged well below even odds, and is then only suspected.
        """
        known = conditions().get(task)
        if known and known.referral and answer in ("yes", "no", "uncertain"):
            return self(f"referral_{answer}")
        if answer == "yes" and probability is not None and probability < EVEN_ODDS:
            return self("answer_suspected")
        return self.answer(answer)

    def verdict_of(self, finding: Finding) -> str:
        return self.verdict(finding.task, finding.answer, finding.probability)

    def performance(self, measured: Performance) -> str:
        lines = [self(f"performance_{measured.unit}", **measured.quoted.model_dump())]
        if not measured.unseen_source:
            lines.append(self("seen_source"))
        if measured.model_labelled:
            lines.append(self("model_labelled"))
        return " ".join(lines)
