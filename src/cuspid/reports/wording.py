"""Short phrases for a summary's item, a finding and a measurement, shared by every format."""

from collections.abc import Iterable, Sequence
from typing import Literal

from cuspid.dental.conditions import conditions
from cuspid.dental.evidence import AgainstNorm, Coded, Evidence
from cuspid.dental.phrases import EVEN_ODDS, Phrases
from cuspid.dental.report import (
    BUILTIN,
    DENTIST,
    NEGATIVE,
    Answer,
    Finding,
    ImageReport,
    Measurement,
    Performance,
    Site,
    SummaryItem,
)
from cuspid.dental.views import PHOTO_VIEWS, RADIOGRAPHS, View
from cuspid.reading.claims import is_per_side
from cuspid.reports.chart import TREATMENTS

Tone = Literal["red", "amber", "green", "blue", "ink"]

_CUT_OFF_SIDES = {
    "ceph_sign": "low",
    "ceph_share_below_zero": "low",
    "ceph_share_above_norm": "high",
}


def is_referral(task: str) -> bool:
    return task in conditions() and conditions()[task].referral


def tone(task: str, answer: Answer, probability: float | None = None) -> Tone:
    if answer == "failed":
        return "ink"
    if answer in NEGATIVE:
        return "blue" if is_referral(task) else "green"
    if answer == "uncertain":
        return "amber"
    if answer not in ("yes", "abnormal") or task in (*TREATMENTS, "absent_third_molar"):
        return "blue"
    return "amber" if probability is not None and probability < EVEN_ODDS else "red"


def percent(share: float) -> str:
    """No model is ever shown as certain."""
    return f"{min(max(share, 0.01), 0.99):.0%}"


def parts(texts: Iterable[str], say: Phrases) -> str:
    return say("part_separator").join(filter(None, texts))


def bracketed(text: str, remarks: Iterable[str], say: Phrases) -> str:
    remark = parts(remarks, say)
    return say("bracketed", text=text, remark=remark) if remark else text


def views(shown: Sequence[View], say: Phrases) -> str:
    """Several photos share the noun: "frontal, left, upper photos"."""
    photos = [view for view in PHOTO_VIEWS if view in shown]
    if len(photos) < 2:
        return say.join(map(say.view, shown))
    together = say("photos_of", views=say.join(say(f"short_{view}") for view in photos))
    return say.join([*(say.view(view) for view in shown if view not in photos), together])


def title(item: SummaryItem, say: Phrases) -> str:
    name = say.title(item.task, diagnosed=item.diagnosed)
    if item.side:
        return bracketed(name, [say(f"side_{item.side}")], say)
    return bracketed(name, [say("side_in_doubt")], say) if is_per_side(item.task) else name


def verdict(item: SummaryItem, say: Phrases) -> str:
    return say.verdict(item.task, item.answer, item.probability)


def sites(item: SummaryItem, say: Phrases, images: str = "") -> str:
    """Where it holds, on which images, and then the teeth in doubt."""
    named = [*(Site(tooth=n) for n in item.teeth), *(Site(tooth_kind=n) for n in item.tooth_kinds)]
    found = [say.sites(named) or say.join(map(say, item.regions)), images]
    if item.uncertain_teeth:
        found.append(say("uncertain_teeth", teeth=say.teeth(item.uncertain_teeth)))
    return parts(found, say)


def location(item: SummaryItem, say: Phrases) -> str:
    """The sites, and the images unless the side names the photo or only radiographs show it."""
    evident = item.side or all(view in RADIOGRAPHS for view in item.seen_on)
    return sites(item, say, "" if evident else views(item.seen_on, say))


def remarks(item: SummaryItem, say: Phrases) -> list[str]:
    notes = []
    if item.borderline:
        notes.append(borderline(item.answer, item.borderline_evidence, say))
    if not item.validated and item.answer != "failed":
        notes.append(say("not_validated"))
    diagnosis = say.task(item.task, diagnosed=True)
    if DENTIST in item.sources and item.diagnosed_teeth and not item.diagnosed:
        entered = say("diagnosed_too", task=diagnosis)
        notes.append(say("line", head=entered, text=say.teeth(item.diagnosed_teeth)))
    if item.conflict:
        notes.append(say("conflict", claims=" / ".join(_sources_claims(item, say))))
    elif len(classes := _classes_given(item)) > 1:
        votes = say.join(f"{say.answer(answer)} ×{count}" for answer, count in classes.items())
        notes.append(say("disagreement", votes=votes))
    return notes + item.notes


def _sources_claims(item: SummaryItem, say: Phrases) -> list[str]:
    claims = []
    for source, claim in item.conflict.items():
        answer, *teeth = claim.split()
        who = say.source(source) if source in (BUILTIN, DENTIST) else "VLM"
        claims.append(f"{who} {say.answer(answer)} {say.teeth(teeth)}".strip())
    return claims


def _classes_given(item: SummaryItem) -> dict[str, int]:
    """Two classes dispute each other. A "no" on another image disputes nothing."""
    known = conditions().get(item.task)
    if known is None or known.kind not in ("class", "stage"):
        return {}
    return {answer: count for answer, count in item.votes.items() if answer in known.choices}


def borderline(answer: Answer, evidence: Iterable[Evidence], say: Phrases) -> str:
    """With its direction, where a measurement gives one."""
    for own in evidence:
        if isinstance(own, AgainstNorm):
            side = "high" if own.value > own.norm.mean else "low"
            if answer in ("I", "II", "III"):
                towards = "I" if answer != "I" else "II" if side == "high" else "III"
                return say("borderline_class", answer=say.answer(towards))
            return f"{say.measure(own.name)} {say(f'borderline_{side}')}"
        if isinstance(own, Coded) and own.code in _CUT_OFF_SIDES:
            name = say.measure(str(own.values["name"]))
            return f"{name} {say(f'borderline_{_CUT_OFF_SIDES[own.code]}')}"
    return say("borderline")


def finding_remarks(finding: Finding, say: Phrases) -> list[str]:
    notes = []
    if finding.experimental:
        notes.append(say("experimental"))
    if finding.borderline:
        notes.append(borderline(finding.answer, finding.evidence, say))
    if finding.is_vlm:
        notes.append(say("not_validated"))
    return notes


def finding_sites(finding: Finding, say: Phrases) -> str:
    """Each tooth with its probability; without teeth, the regions."""

    def listed(own: list[Site]) -> str:
        named = ((say.site(site), site.probability) for site in own if say.site(site))
        return say.join(dict.fromkeys(f"{n} ({percent(p)})" if p else n for n, p in named))

    found = [listed(finding.sites) or say.join(map(say, finding.regions))]
    if doubted := listed(finding.uncertain_sites):
        found.append(say("uncertain_teeth", teeth=doubted))
    return parts(found, say)


def chance_label(answer: Answer, say: Phrases) -> str:
    return say("probability_yes" if answer in ("yes", "no", "uncertain") else "probability")


def figures(measured: Performance) -> str:
    """Sensitivity and specificity, with the marks that `figure_notes` explains."""
    quoted = measured.quoted
    return f"{quoted.sensitivity:.0%} / {quoted.specificity:.0%}{figure_marks(measured)}"


def figure_marks(measured: Performance) -> str:
    return ("" if measured.unseen_source else "*") + ("†" if measured.model_labelled else "")


def figure_notes(quoted: Iterable[Performance | None], say: Phrases) -> list[str]:
    marks = "".join(figure_marks(own) for own in quoted if own)
    notes = {"*": say("figures_seen_source"), "†": f"† {say('model_labelled')}"}
    return [note for mark, note in notes.items() if mark in marks]


def amount(measurement: Measurement, image: ImageReport, say: Phrases) -> str:
    value = f"{measurement.value:.1f}{say(f'unit_{measurement.unit}')}"
    return bracketed(value, [scale_doubt(measurement, image, say)], say)


def scale_doubt(measurement: Measurement, image: ImageReport, say: Phrases) -> str:
    """What must stand beside millimetres from an implausible scale; otherwise empty."""
    doubtful = measurement.unit == "mm" and image.scale and not image.scale.plausible
    return say("scale_doubtful") if doubtful else ""


def is_near_limit(measurement: Measurement) -> bool:
    """With a large error even the mean is borderline, but such a value leans neither way."""
    return measurement.borderline and abs(measurement.deviation or 0) >= 0.5


def status(measurement: Measurement, say: Phrases) -> str:
    """Where it lies against its norm; empty without one."""
    if is_near_limit(measurement) and measurement.norm:
        high = measurement.value > measurement.norm.mean
        return say("borderline_high" if high else "borderline_low")
    return say(f"status_{measurement.status}") if measurement.status else ""


def key_measurements(image: ImageReport) -> dict[str, Measurement]:
    """Those that a short account gives."""
    names = ("SNA", "SNB", "ANB", "FMA", "U1-SN", "IMPA", "Wits", "Overjet", "Overbite")
    return {name: image.measurements[name] for name in names if name in image.measurements}
