import shutil

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import cuspid
from cuspid.dental.report import Problem, Report
from cuspid.imaging.dicom import DicomHeader
from cuspid.imaging.identity import Identity
from cuspid.reading.cases import Case, Source, _by_identity
from cuspid.reports.save import Rendered, ReportFolder
from helpers import FIXTURES, save_image

DOT = np.zeros((8, 8), np.uint8)
STATED = st.sampled_from(["", "1", "2"])


def split(identities):
    sources = [Source(n, DicomHeader(own, None, (8, 8), True)) for n, own in enumerate(identities)]
    return _by_identity(Case("f", sources))


@given(st.lists(st.builds(Identity, *[STATED] * 4, date=STATED), min_size=1, max_size=8))
def test_no_case_mixes_patients_or_visits(identities):
    cases = split(identities)
    assert sorted(s.path for case in cases for s in case.sources) == [*range(len(identities))]
    assert len({case.name for case in cases}) == len(cases)
    for case in cases:
        for part in ("patient_id", "issuer", "name", "born", "date"):
            assert len({getattr(s.header.identity, part) for s in case.sources} - {""}) <= 1


def test_a_name_s_spelling_splits_nothing_and_a_date_identifies_nobody():
    assert (
        len(split([Identity("7", name=own) for own in ("DOE^JO", "Doe^Jo^^", "Doe Jo", "")])) == 1
    )
    cases = split([Identity("7", date="1"), Identity("8", date="2"), Identity(date="2")])
    assert [case.name for case in cases] == ["f_2_unidentified", "f_7_1", "f_8_2"]


def test_a_stopped_run_goes_on_and_redoes_what_has_changed(tmp_path):
    archive, out = tmp_path / "archive", tmp_path / "out"
    for name in "abcd":
        save_image(archive / f"{name}.png", DOT)

    def rewritten(**options):
        before = {page.stem: page.stat().st_ino for page in out.glob("*.html")}
        reports = list(cuspid.read_cases(archive, each=True, out=out, **options))
        assert [report.case for report in reports] == list("abcd")
        pages = sorted(out.glob("*.html"))
        return "".join(p.stem for p in pages if p.stat().st_ino != before.get(p.stem))

    next(cuspid.read_cases(archive, each=True, out=out))
    with (out / ".progress.jsonl").open("a") as ledger:
        ledger.write('{"inputs": "cut sho')
    assert rewritten() == "bcd"
    assert rewritten() == ""
    save_image(archive / "b.png", np.ones((9, 9), np.uint8))
    (out / "c.json").unlink()
    (out / "c.html").unlink()
    assert rewritten() == "b-2c"  # other content under the same name replaces nothing
    assert rewritten(lang="zh") == rewritten(cache=False) == rewritten(export="csv") == "ab-2cd"


def test_a_name_that_an_archive_repeats_is_looked_up_once(tmp_path, monkeypatch):
    def saved(folder, number):
        report = Report(case="IM0001", problems=[Problem(path=f"{number}/IM0001", error="")])
        return folder.save(Rendered(report, {".json": report.model_dump_json().encode()}))

    first = ReportFolder(tmp_path)
    names = [saved(first, number) for number in range(50)]
    assert len(set(names)) == 50
    loads, load, again = [], ReportFolder.load, ReportFolder(tmp_path)
    monkeypatch.setattr(ReportFolder, "load", lambda *own: loads.append(1) or load(*own))
    assert [saved(again, number) for number in reversed(range(50))] == names[::-1]
    assert len(loads) <= 3 * 50


def test_a_stored_ledger_opens(tmp_path):
    shutil.copy(FIXTURES / "progress-1.jsonl", tmp_path / ".progress.jsonl")
    (report,) = cuspid.read_cases(save_image(tmp_path / "a.png", DOT), each=True, out=tmp_path)
    assert report.images and len((tmp_path / ".progress.jsonl").read_text().splitlines()) == 3


def test_an_export_replaces_no_file_of_the_user_s(tmp_path):
    (tmp_path / "a.csv").write_text("labels")
    cuspid.read(save_image(tmp_path / "a.png", DOT), out=tmp_path, export="csv")
    assert (tmp_path / "a.csv").read_text() == "labels" and (tmp_path / "a-2.csv").exists()
