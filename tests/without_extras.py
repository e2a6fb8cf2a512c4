"""A pytest plugin for scripts/test_lowest.sh: what fails for want of an extra is skipped."""

import re

import pytest

LACKS_AN_EXTRA = re.compile(
    r"No module named '(accelerate|datasets|inspect_ai|onnx|peft|pyarrow|ray|safetensors|skimage"
    r"|tokenizers|torch|transformers|trl)'|needs the '\w+' extra"
)


def _skipped_if_lacking(report):
    if report.failed and (cause := LACKS_AN_EXTRA.search(str(report.longrepr))):
        report.outcome, report.longrepr = "skipped", (report.fspath, 0, cause[0])
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _skipped_if_lacking((yield))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _skipped_if_lacking((yield))
