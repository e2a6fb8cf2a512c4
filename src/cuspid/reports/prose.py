"""Evidence and warning codes in words. No model runs here, so any language costs the same."""

from collections import defaultdict
from typing import assert_never

from cuspid.dental.evidence import (
    AgainstNorm,
    ClassShares,
    Coded,
    Evidence,
    GapDoubts,
    ImageScore,
    Located,
    StoredText,
    ToothScores,
    ToothStance,
    Value,
)
from cuspid.dental.phrases import Phrases
from cuspid.dental.report import Finding, ImageReport, Report
from cuspid.dental.teeth import is_upper
from cuspid.vlm.parsing.sections import join_sections


def worded(report: Report, say: Phrases) -> Report:
    """A copy with its warnings, rationales and notice. Text that has no values behind it stays."""
    words = {
        "images": [worded_image(image, say) for image in report.images],
        "warnings": _warnings(report, say),
        "notice": say("notice"),
        "lang": say.lang,
    }
    return report.model_copy(update=words)


def worded_image(image: ImageReport, say: Phrases) -> ImageReport:
    findings = [
        finding.model_copy(update={"rationale": rationale(finding, image, say)})
        for finding in image.findings
    ]
    return image.model_copy(update={"findings": findings, "warnings": _warnings(image, say)})


def _warnings(record: Report | ImageReport, say: Phrases) -> list[str]:
    return [sentence(own, say) for own in record.warning_codes] or list(record.warnings)


def sentence(coded: Coded, say: Phrases) -> str:
    """A phrase that is one of the values is filled from the other values."""
    values = {name: _value(name, value, say) for name, value in coded.values.items()}
    inner = {name: say(str(key), **values) for name, key in values.items() if _is_phrase(name)}
    return say(coded.code, **(values | inner))


def _is_phrase(name: str) -> bool:
    return name.rpartition("_")[2] == "phrase"


def _value(name: str, value: Value, say: Phrases) -> object:
    if isinstance(value, list):
        return say.join(str(_value(name, part, say)) for part in value)
    match name.rpartition("_")[2]:
        case "tooth" | "teeth":
            return say.tooth(str(value))
        case "renumberings":
            return " → ".join(map(say.tooth, str(value).split(">")))
        case "task" | "tasks":
            return say.task(str(value))
        case "answer":
            return say.answer(str(value))
        case "view":
            return say.view(str(value))
    return value


def rationale(finding: Finding, image: ImageReport, say: Phrases) -> str:
    """In OralGPT-Omni's three parts."""
    if not finding.evidence:
        return finding.rationale
    steps = [line for own in finding.evidence for line in _sentences(own, say)]
    if finding.note:
        steps.append(say("dentists_note", note=finding.note))
    think = " ".join(steps).replace(" \n", "\n").strip()
    return join_sections(_caption(finding, image, say), think, _conclusion(finding, say))


def further_reasons(finding: Finding, say: Phrases) -> str:
    """The evidence that a probability and a mark on the image do not already give."""
    plain = (ImageScore, ToothScores, Located)
    others = (own for own in finding.evidence if not isinstance(own, plain))
    return " ".join(" ".join(line for own in others for line in _sentences(own, say)).split())


def _caption(finding: Finding, image: ImageReport, say: Phrases) -> str:
    for evidence in finding.evidence:
        if isinstance(evidence, StoredText):
            return evidence.caption
    lines = [say("image_caption", view=say(f"view_{image.view}"))]
    if count := len(image.teeth):
        upper = sum(is_upper(tooth.fdi) for tooth in image.teeth)
        lines.append(say("teeth_caption", count=count, upper=upper, lower=count - upper))
    if image.landmarks:
        lines.append(say("ceph_caption", count=len(image.landmarks)))
    return " ".join(lines)


def _conclusion(finding: Finding, say: Phrases) -> str:
    task, sure = say.title_of(finding), say.sites(finding.sites)
    if finding.answer == "yes" and sure:
        lines = [say("conclusion_teeth", task=task, teeth=sure)]
    else:
        lines = [say("conclusion", task=task, answer=say.verdict_of(finding))]
    if doubted := sure if finding.answer == "uncertain" else say.sites(finding.uncertain_sites):
        lines.append(say("conclusion_doubt", teeth=doubted))
    return " ".join(lines)


def _sentences(evidence: Evidence, say: Phrases) -> list[str]:
    match evidence:
        case Coded():
            return [sentence(evidence, say)]
        case ImageScore(probability=probability, low=low, high=high):
            score = say("image_score", probability=max(probability, 0.01))
            return [score, say("band", low=low, high=high)]
        case ToothScores(low=low, high=high):
            return [_tooth_scores(evidence, say), say("band", low=low, high=high)]
        case ToothStance():
            return _stance(evidence, say)
        case GapDoubts():
            return _gaps(evidence, say)
        case ClassShares(shares=shares):
            listed = say.join(f"{say.answer(name)} {share:.0%}" for name, share in shares.items())
            return [say("class_scores", scores=listed)]
        case Located(by=by, count=count):
            return [say(f"located_{by}", count=count)]
        case AgainstNorm():
            return _against_norm(evidence, say)
        case StoredText(think=think):
            return [think]
    assert_never(evidence)


def _tooth_scores(evidence: ToothScores, say: Phrases) -> str:
    scores = {say.tooth(fdi): max(score, 0.01) for fdi, score in evidence.scores.items()}
    if evidence.flagged:
        listed = say.join(f"{tooth} ({score:.0%})" for tooth, score in scores.items())
        return say("teeth_scores", scores=listed)
    highest = max(scores, key=scores.__getitem__)
    return say("tooth_highest", tooth=highest, probability=scores[highest])


def _stance(stance: ToothStance, say: Phrases) -> list[str]:
    lines = []
    if stance.tilt is not None:
        degrees, neighbour = 5 * round(stance.tilt / 5), say.tooth(stance.neighbour)
        lines.append(say("tooth_tilt", degrees=degrees, neighbour=neighbour))
    if stance.depth is not None:
        lines.append(say("tooth_depth", depth=round(stance.depth * 20) / 20))
    if stance.germ_length is not None:
        lines.append(say("tooth_germ", length=stance.germ_length))
    return ["\n" + say("tooth_named", tooth=say.tooth(stance.tooth)), *lines] if lines else []


def _gaps(gaps: GapDoubts, say: Phrases) -> list[str]:
    by_phrase = defaultdict(list)
    for fdi, doubt in gaps.doubts.items():
        by_phrase[f"doubt_{doubt}" if doubt else "gaps_sure"].append(fdi)
    return [say(phrase, teeth=say.teeth(teeth)) for phrase, teeth in by_phrase.items()]


def _against_norm(measured: AgainstNorm, say: Phrases) -> list[str]:
    norm, unit = measured.norm, say(f"unit_{measured.unit}")
    limits = {"low": norm.low, "high": norm.high, "side": say(f"side_{norm.side(measured.value)}")}
    lines = [
        say(
            "ceph_range", name=say.measure(measured.name), value=measured.value, unit=unit, **limits
        )
    ]
    if measured.error:
        phrase = "ceph_borderline" if measured.borderline else "ceph_clear"
        lines.append(say(phrase, error=measured.error, unit=unit))
    return lines
