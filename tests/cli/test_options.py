"""Commands hand their parameters to the API by name, so the names have to agree."""

from inspect import signature

import pytest
from typer.testing import CliRunner

from cuspid.cli import benchmark
from cuspid.cli.app import app
from cuspid.evaluation.options import EvalOptions, ScoreOptions


@pytest.mark.parametrize(
    ("command", "options", "own"),
    [
        (benchmark.evaluate, EvalOptions, {"model", "out"}),
        (benchmark.score, ScoreOptions, {"predictions"}),
    ],
)
def test_every_parameter_reaches_the_api(command, options, own):
    unsent = signature(command).parameters.keys() - options.__annotations__.keys()
    assert unsent == {"context", "suite", "data", "as_json"} | own


def test_verdicts_from_the_web_app_need_no_dataset(tmp_path):
    rows = ["id,builder,error,reviewer", "a,vqa,ok,A", "a,vqa,wrong_place,B", "b,vqa,ok,A"]
    (table := tmp_path / "verdicts.csv").write_text("\n".join(rows))
    done = CliRunner().invoke(app, ["data", "review", "--verdicts", str(table), "--json"])
    assert done.exit_code == 0 and '"by_builder": {"vqa": {"value": 0.5' in done.stdout
