import sqlite3

import pytest

import cuspid
from benchmark_files import mmoral_row, table
from cuspid.errors import CuspidError
from cuspid.studies.creating import create_study
from cuspid.studies.importing import import_answers
from cuspid.studies.report import StudyReport
from cuspid.tables import write_table
from helpers import run
from study_files import MODELS, make_study, rows_of, write_design

HEADER = "reader,item,arm,answer,confidence,seconds\n"
GOOD = "junior-1,SECRET-1,alone,yes,4,12.5\n"


def imported(study, text):
    path = study.folder.parent / "answers.csv"
    path.write_text(text, encoding="utf-8")
    return import_answers(study, path)


def test_from_design_to_report_on_the_command_line(tmp_path):
    def study(*arguments):
        done = run("study", *arguments, "--workspace", tmp_path / "ws", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert "12 items, 8 readers" in study(
        "create", write_design(tmp_path, arms=["Alone", "rating"])
    )
    study("allocation", "pilot", "--out", "sheet.csv")
    filled = {"alone": {"answer": "Yes", "seconds": 9}, "rating": {"accuracy": 4, "clarity": 1}}
    rows = [row | filled[row["arm"]] for row in rows_of(tmp_path / "sheet.csv")]
    readings = len({(row["reader"], row["step"]) for row in rows})
    next(row for row in rows if row["repeat"] == "yes")["answer"] = ""
    write_table(tmp_path / "filled.xlsx", [list(rows[0]), *(list(row.values()) for row in rows)])
    assert f"{readings - 1} responses; 1 rows left blank" in study("import", "pilot", "filled.xlsx")
    assert "junior-1" in study("progress", "pilot")
    assert "Accuracy and time" in study("report", "pilot", "--out", "out")
    assert f"1 of {readings} allocated" in (tmp_path / "out" / "report.html").read_text()
    assert {row["simulated"] for row in rows_of(tmp_path / "out" / "results.csv")} == {"no"}


def test_a_table_as_people_type_it_equals_a_clean_one(tmp_path):
    study = make_study(tmp_path)
    assert imported(study, HEADER + GOOD).added == 1
    result = imported(
        study,
        "Week 1\n\nDentist;Item ID;ARM;Answer;Confidence;Time (s);Mood\n;;;\n"
        "Junior-1 ;secret-１;Dentist alone;是;4,0;12,5;fine\n",
    )
    assert (result.added, result.known) == (0, 1) and "Mood" in result.warnings[0]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("nobody,SECRET-1,alone,yes,4,1", "line 3: the study has no reader 'nobody'"),
        (",SECRET-1,alone,yes,4,1", "the reader is blank"),
        ("junior-1,X,alone,yes,4,1", "no item 'X'"),
        ("junior-1,SECRET-2,,yes,4,1", "arm should be alone or answer or rationale"),
        ("junior-1,SECRET-2,alone,maybe,4,1", "should be one of yes, no"),
        ("junior-1,SECRET-2,alone,no,80,1", "from 1 to 5, not 80"),
        ("junior-1,SECRET-2,alone,no,4,-1", "seconds should be from 0"),
        (GOOD * 2, "is there twice"),
    ],
)
def test_one_faulty_row_imports_nothing(tmp_path, row, message):
    study = make_study(tmp_path)
    with pytest.raises(CuspidError, match=message):
        imported(study, HEADER + GOOD + row)
    assert not study.responses()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("reader,level,item,arm,answer\njunior-1,Senior,SECRET-1,alone,no", "as junior, not"),
        ("reader,item,answer,clarity\njunior-1,SECRET-1,no,2", "both an answer and a rating"),
    ],
)
def test_a_row_that_contradicts_itself_is_refused(tmp_path, text, message):
    with pytest.raises(CuspidError, match=message):
        imported(make_study(tmp_path), text)


def test_a_report_replaces_an_earlier_one_but_not_the_organisers_own_files(tmp_path):
    study = make_study(tmp_path)
    imported(study, HEADER + GOOD)
    with pytest.raises(CuspidError, match=r"answers\.csv of its own"):
        StudyReport(study).save(tmp_path)
    assert (tmp_path / "answers.csv").read_text() == HEADER + GOOD
    StudyReport(study).save(tmp_path / "out")
    imported(study, HEADER + GOOD.replace("junior", "senior"))
    StudyReport(study).save(tmp_path / "out")
    assert len(rows_of(tmp_path / "out" / "answers.csv")) == 2


def test_nothing_changes_a_stored_answer(tmp_path):
    study = make_study(tmp_path)
    imported(study, HEADER + GOOD)
    before = study.responses()
    with pytest.raises(CuspidError, match="cannot be changed"):
        imported(study, HEADER + "junior-2,SECRET-1,alone,no,4,1\n" + GOOD.replace("yes", "no"))
    db = sqlite3.connect(study.folder / "study.sqlite")
    for change in ("UPDATE responses SET content = '{}'", "DELETE FROM responses"):
        with pytest.raises(sqlite3.IntegrityError):
            db.execute(change)
    db.close()
    assert study.responses() == before


def test_exported_answers_and_ratings_import_again(tmp_path):
    study, copy = make_study(tmp_path), make_study(tmp_path, into=tmp_path / "copy")
    imported(study, HEADER + GOOD)
    imported(
        study,
        "reader,item,model,accuracy,clarity,comment,repeat\n"
        f"senior-1,SECRET-2,{MODELS[0]},5,0,=1+1,\nsenior-1,SECRET-2,{MODELS[1]},2,,<b>Bad</b>,\n"
        f"senior-1,SECRET-2,{MODELS[0]},4,0,,yes\n",
    )
    StudyReport(study).save(tmp_path / "out")
    for name in ("answers.csv", "ratings.csv"):
        assert not import_answers(copy, tmp_path / "out" / name).warnings
    assert copy.responses() == study.responses()
    assert rows_of(tmp_path / "out" / "ratings.csv")[0]["comment"] == "'=1+1"
    assert "&lt;b&gt;Bad" in (tmp_path / "out" / "report.html").read_text()


def test_ratings_feed_the_check_of_a_judge(tmp_path):
    data = table(tmp_path / "bench.tsv", [mmoral_row(n, "Caries.") for n in range(4)])
    replies = [{"index": n, "prediction": "Caries." if n % 2 else "An implant."} for n in range(4)]
    table(tmp_path / "m.tsv", replies)
    (tmp_path / "rate.yaml").write_text(
        "suite: mmoral\nitems: bench.tsv\nmodels: {m: m.tsv}\nreaders: {senior: [Ada]}\n"
        "arms: [rating]\ndimensions: [accuracy]\n"
    )
    study, _ = create_study(tmp_path / "rate.yaml", tmp_path / "rate")
    imported(
        study, "rater,id,score\n" + "".join(f"Ada,{n},{4 if n % 2 else 1}\n" for n in range(4))
    )
    StudyReport(study).save(tmp_path / "out")
    scores = cuspid.score(
        "mmoral", data, tmp_path / "m.tsv", dentist_scores=tmp_path / "out/judge/m_accuracy.csv"
    )
    agreement = scores.judge_agreement["Ada"]
    assert (agreement.n, agreement.difference.value, agreement.spearman) == (4, 0.125, 1)
