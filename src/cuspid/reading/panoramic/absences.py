"""Missing teeth and absent third molars."""

from dataclasses import replace

from cuspid.dental.evidence import GapDoubts, coded
from cuspid.dental.report import Finding, Site
from cuspid.dental.teeth import is_third_molar
from cuspid.reading.rating import from_sites, rated
from cuspid.specialists.panoramic.gaps import Gap, find_gaps
from cuspid.specialists.panoramic.objects import STUMP
from cuspid.specialists.panoramic.teeth import Dentition
from cuspid.specialists.specialist import Specialist


def absence_findings(
    found: Dentition, replaced: set[str], by_tooth: list[Finding], specialist: Specialist
) -> list[Finding]:
    """A tooth `replaced` by an implant or a pontic is missing. One that left a stump is not."""
    stumps = next((own for own in by_tooth if own.task == STUMP), Finding(task=STUMP, answer="no"))
    sure = {site.tooth for site in stumps.sites if stumps.answer == "yes"}
    possible = {site.tooth for site in (*stumps.sites, *stumps.uncertain_sites)}
    gaps = []
    for gap in (gap for gap in find_gaps(found) if gap.fdi not in sure):
        if gap.fdi in replaced:
            gaps.append(replace(gap, doubts={"numbering": 0.0}))
        elif gap.fdi in possible:
            gaps.append(replace(gap, doubts=gap.doubts | {"trace": 0.6}))
        else:
            gaps.append(gap)
    return [rated(_absence(third, gaps, found), specialist) for third in (False, True)]


def _absence(third_molars: bool, all_gaps: list[Gap], found: Dentition) -> Finding:
    task = "absent_third_molar" if third_molars else "missing_tooth"
    gaps = [gap for gap in all_gaps if is_third_molar(gap.fdi) == third_molars]
    if not gaps:
        # A tooth can then be missing only if one that was found is not what it seems.
        sureness = [
            t.confidence for n, t in found.teeth.items() if is_third_molar(n) == third_molars
        ]
        complete = coded("third_molars_none" if third_molars else "gaps_none")
        return from_sites(task, [], [], (1 - min(sureness, default=1)) / 2, [complete])
    sites = {g.fdi: Site(tooth=g.fdi, box=g.box, probability=round(g.probability, 3)) for g in gaps}
    return from_sites(
        task,
        [sites[gap.fdi] for gap in gaps if gap.is_sure],
        [sites[gap.fdi] for gap in gaps if not gap.is_sure],
        max(gap.probability for gap in gaps),
        [GapDoubts(doubts={gap.fdi: None if gap.is_sure else gap.main_doubt for gap in gaps})],
    )
