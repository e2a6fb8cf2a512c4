"""Designs and tables as organisers really save them."""

import openpyxl
import pytest

from cuspid.errors import CuspidError
from cuspid.studies.creating import create_study
from helpers import run

DESIGN = "items: items.csv\narms: [alone]\nreaders: {junior: 3}\n"
ITEMS = "id,question,truth\n1,Caries?,yes\n2,Calculus?,no\n3,Plaque?,no\n"


def created(folder, design=DESIGN, items=ITEMS):
    (folder / "items.csv").write_text(items, encoding="utf-8")
    (folder / "pilot.yaml").write_text(design, encoding="utf-8")
    return create_study(folder / "pilot.yaml", folder / "pilot")[0]


def test_names_stay_as_they_were_written(tmp_path):
    design = "items: items.csv\narms: [alone]\nreaders: {1.10: [001, 010, no]}\n"
    study = created(tmp_path, design + "only: {truth: no}\nrepeat: 0.10\ncounterbalance: yes\n")
    assert [(own.level, own.name) for own in study.readers] == [
        ("1.10", name) for name in ("001", "010", "no")
    ]
    assert (len(study.items), study.design.repeat, study.design.counterbalance) == (2, 0.1, True)


def test_a_repeated_level_is_refused(tmp_path):
    with pytest.raises(CuspidError, match="line 5 repeats the key 'junior'"):
        created(tmp_path, "items: items.csv\narms: [alone]\nreaders:\n  junior: 3\n  junior: 4\n")


def test_an_unclosed_quote_is_refused_with_its_line(tmp_path):
    with pytest.raises(CuspidError, match="line 3"):
        created(tmp_path, items=ITEMS.replace("Calculus", '"Calculus'))
    assert not (tmp_path / "pilot").exists()


def test_a_merged_cell_gives_its_patient_to_every_row(tmp_path):
    book = openpyxl.Workbook()
    for line in ITEMS.splitlines():
        book.active.append(line.split(","))
    book.active["D1"], book.active["D2"], book.active["D4"] = "patient", "p1", "p2"
    book.active.merge_cells("D2:D3")
    book.save(tmp_path / "items.xlsx")
    study = created(tmp_path, DESIGN.replace("csv", "xlsx"))
    assert [item.case for item in study.items] == ["p1", "p1", "p2"]


def test_tables_in_another_encoding_and_with_remarks(tmp_path):
    for name, text in {
        "items.csv": "id,question,truth,prediction\n1,有龋齿吗？,是,否\n",
        "readers.csv": "name,level\n王医生,高年资\n",
        "given.csv": "reader,item,answer,Remarks\n王医生,1,是,很清楚\n",
        "pilot.yaml": "{items: items.csv, models: {m: items.csv}, readers: readers.csv, arms: answer}",
    }.items():
        (tmp_path / name).write_text(text, encoding="gb18030")
    with pytest.raises(CuspidError, match="--encoding"):
        create_study(tmp_path / "pilot.yaml", tmp_path / "pilot")
    options = ("--workspace", tmp_path / "ws", "--encoding", "gb18030")
    assert run("study", "create", tmp_path / "pilot.yaml", *options).returncode == 0
    imported = run("study", "import", "pilot", tmp_path / "given.csv", *options)
    assert imported.returncode == 0 and "Imported 1" in imported.stdout
    assert "Remarks" in imported.stderr
