"""perf/study_coverage.py measures coverage over many more studies."""

from collections import defaultdict
from statistics import fmean

import pytest

from cuspid.errors import CuspidError
from cuspid.studies.analysis import analyse
from cuspid.studies.importing import import_answers
from cuspid.studies.known import true_values
from cuspid.studies.readings import Key
from cuspid.studies.report import StudyReport
from cuspid.studies.simulation import Simulation, Simulator, simulate_study
from study_files import make_study, rows_of


def test_25_readers_and_3105_items_recover_the_known_effects():
    simulator, known = Simulator(Simulation()), true_values(Simulation())
    assert (len(simulator.readers), len(simulator.items)) == (25, 3105)
    studies = [analyse(simulator.draw()) for _ in range(12)]
    covered = defaultdict(list)
    for estimates in studies:
        for key in estimates.keys() & known.keys():
            if (estimate := estimates[key]).low is not None:
                covered[bool(key.by)].append(estimate.low <= known[key] <= estimate.high)
    assert 0.92 < fmean(covered[False]) < 0.98 and 0.92 < fmean(covered[True]) < 0.98

    faster = Key("time_change", "answer", "all", versus="alone")
    assert known[faster] == pytest.approx(-0.2, abs=0.005)
    for key in (faster, Key("accuracy_change", "rationale", "junior", versus="alone")):
        assert fmean(estimates[key].value for estimates in studies) == pytest.approx(
            known[key], rel=0.2
        )
        assert all(estimates[key].p < 0.05 for estimates in studies)


def test_every_output_of_a_simulation_says_so_and_none_joins_a_real_study(tmp_path):
    simulation = Simulation(juniors=4, seniors=4, items=80)
    study = simulate_study(simulation, tmp_path / "simulated")
    report = StudyReport(study)
    direct = analyse(Simulator(simulation).draw())
    assert {key: estimate.value for key, estimate in report.estimates.items()} == pytest.approx(
        {key: estimate.value for key, estimate in direct.items()}
    )
    report.save(out := tmp_path / "out")
    files = [path for path in out.rglob("*") if path.is_file()]
    assert {path.suffix for path in files} == {".csv", ".tex", ".svg", ".html"}
    marks = {".tex": "Simulated results", ".html": "Simulated results", ".svg": "(simulated)"}
    for path in files:
        if path.suffix == ".csv":
            assert {row["simulated"] for row in rows_of(path)} == {"yes"}, path
        else:
            assert marks[path.suffix] in path.read_text(encoding="utf-8"), path
    with pytest.raises(CuspidError, match="cannot join a real study"):
        import_answers(make_study(tmp_path), out / "answers.csv")
    for mixing in (study.reopen, lambda: import_answers(study, out / "answers.csv")):
        with pytest.raises(CuspidError, match="takes no real answers"):
            mixing()
