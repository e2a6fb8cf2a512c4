"""The benchmark suites as Inspect tasks. Inspect imports this at every start, so it is light."""

from typing import Any

from inspect_ai import Task, task


def _task(suite: str, data: str, options: dict[str, Any]) -> Task:
    from cuspid.inspect_plugin.tasks import task_for

    return task_for(suite, str(data), options)


@task
def dentvlm(data: str, **options: Any) -> Task:
    """DentVLM's 36 tasks. `data` is its test file."""
    return _task("dentvlm", data, options)


@task
def metadent_vqa(data: str, **options: Any) -> Task:
    """MetaDent's closed questions. `data` is its folder."""
    return _task("metadent-vqa", data, options)


@task
def metadent_classification(data: str, **options: Any) -> Task:
    """MetaDent's 18 classes. `data` is its folder."""
    return _task("metadent-classification", data, options)


@task
def metadent_captioning(data: str, **options: Any) -> Task:
    """MetaDent's captions. `data` is its folder."""
    return _task("metadent-captioning", data, options)


@task
def mmoral(data: str, **options: Any) -> Task:
    """An MMOral table, open or closed."""
    return _task("mmoral", data, options)
