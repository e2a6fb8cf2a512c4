import errno
import os
import signal
import subprocess
import sys

import openpyxl
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from cuspid.errors import CuspidError
from cuspid.files import new_folder, read_yaml, replacing, write_text
from cuspid.tables import TableFile, read_table, write_table


def rows_of(path, encoding=None):
    table = read_table(path, {"image", "patient"}.issubset, "image and patient", encoding)
    return [tuple(row.cells.values()) for row in table.rows]


@pytest.mark.parametrize(
    ("rest", "line"),
    [('a,"1\nb,2\nc,3\n', 2), ('a,1\nb,"2\nc,"3"\n', 3), ('a,"x\ny"\nb,"2', 4)],
)
@pytest.mark.parametrize("separator", ",;\t")
def test_an_unclosed_quote_is_refused_with_its_line(tmp_path, rest, line, separator):
    (path := tmp_path / "t.csv").write_text(f'"image","patient"\n{rest}'.replace(",", separator))
    with pytest.raises(CuspidError, match=f"line {line}: a cell opens with a quotation mark"):
        rows_of(path)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(*[st.text('a牙",;|\t\n ', max_size=5).map("x{}x".format)] * 2)))
def test_a_written_table_reads_back(tmp_path_factory, rows):
    write_table(path := tmp_path_factory.mktemp("t") / "t.csv", [("image", "patient"), *rows])
    assert rows_of(path) == rows


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1252", "Zoë"), ("gb18030", "张三"), ("utf-16", "Zoë")]
)
def test_an_encoding_is_named_and_never_guessed(tmp_path, encoding, name):
    (path := tmp_path / "t.csv").write_text(f"image,patient\na,1\nb,{name}\n", encoding)
    with pytest.raises(CuspidError, match=r"not UTF-8 text.*--encoding"):
        rows_of(path, "utf-8")
    file = TableFile.find(path, {"image", "patient"}.issubset, "", encoding)
    assert file.row_at(list(file)[1].offset).text("patient") == name
    with pytest.raises(CuspidError, match="--encoding takes"):
        rows_of(path, "base64")


def test_a_merged_cell_speaks_for_every_cell_that_it_covers(tmp_path):
    sheet = (book := openpyxl.Workbook()).active
    for row in (
        ["Image"],
        ["image", "patient", "caries", "plaque"],
        ["a", 7, "no"],
        ["b"],
        [],
        ["c"],
    ):
        sheet.append(row)
    for cells in ("A1:D1", "B3:B5", "C3:D3"):
        sheet.merge_cells(cells)
    book.save(path := tmp_path / "t.xlsx")
    assert rows_of(path) == [("a", "7", "no", "no"), ("b", "7", "", ""), ("c", "", "", "")]
    file = TableFile.find(path, {"image", "patient"}.issubset, "")
    assert file.row_at(list(file)[1].offset).text("patient") == "7"


def test_names_in_yaml_stay_text(tmp_path):
    names = ["001", "010", "1.10", "1_000", "0x1F", "12:30", "yes", "No", "off", "2024-01-02"]
    (path := tmp_path / "a.yaml").write_text(f"on: [{', '.join(names)}]\nb: [3, 0.5, true, null]")
    assert read_yaml(path) == {"on": names, "b": [3, 0.5, True, None]}
    path.write_text(yaml.safe_dump({"names": names}))
    assert read_yaml(path) == {"names": names}


def test_a_repeated_yaml_key_is_refused_but_a_merge_may_be_overridden(tmp_path):
    (path := tmp_path / "a.yaml").write_text("readers:\n  junior: 2\n  'junior': 3\n")
    with pytest.raises(CuspidError, match="line 3 repeats the key 'junior'"):
        read_yaml(path)
    path.write_text("a: &a {x: 1, y: 2}\nb: {<<: *a, x: 3}\n")
    assert read_yaml(path)["b"] == {"x": 3, "y": 2}


def test_a_full_disk_names_the_file_and_keeps_the_old_one(tmp_path):
    write_text(path := tmp_path / "a.txt", "old")
    with pytest.raises(OSError) as caught, replacing(path) as scratch:
        scratch.write_text("ne")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    assert (caught.value.errno, caught.value.filename) == (errno.ENOSPC, str(path))
    assert [own.read_text() for own in tmp_path.iterdir()] == ["old"]


def test_the_next_run_clears_what_a_kill_left_but_not_a_write_in_progress(tmp_path):
    def run(code):
        start = "import os, pathlib; from cuspid.files import *; here = pathlib.Path()\n"
        return subprocess.run([sys.executable, "-c", start + code], cwd=tmp_path).returncode

    (tmp_path / ".download.part").touch()
    with replacing(tmp_path / "live") as live:
        live.touch()
        killed = "with new_folder(here / 'a'), replacing(here / 'b') as b: b.touch(); os.kill(os.getpid(), 9)"
        assert run(killed) == -signal.SIGKILL
        assert len(list(tmp_path.iterdir())) == 4
        assert run("write_text(here / 'next', '')") == 0
    assert {path.name for path in tmp_path.iterdir()} == {".download.part", "live", "next"}


def test_a_new_folder_appears_whole_or_not_at_all(tmp_path):
    with pytest.raises(KeyError), new_folder(tmp_path / "a") as scratch:
        write_text(scratch / "x", "")
        raise KeyError
    assert not any(tmp_path.iterdir())
    with new_folder(tmp_path / "a") as scratch:
        write_text(scratch / "x", "")
    with pytest.raises(CuspidError, match="not empty"), new_folder(tmp_path / "a"):
        pass
    assert (tmp_path / "a/x").exists()
