"""An Inspect task that asks and grades as `cuspid eval` does."""

import math
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any, TypedDict

from anyio import CapacityLimiter, to_thread
from inspect_ai import Task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import ChatMessageSystem, ContentImage, ContentText, GenerateConfig
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver
from pydantic import TypeAdapter

from cuspid.api.options import check_options
from cuspid.datasets.questions import Question, text_of
from cuspid.evaluation import metrics
from cuspid.evaluation.options import ScoreOptions, path_of, scorer_for
from cuspid.evaluation.prompts import Prompts
from cuspid.evaluation.records import Grade, Graded, Prediction
from cuspid.evaluation.suites import suite_named
from cuspid.evaluation.suites.base import Asking
from cuspid.jobs.progress import silent
from cuspid.vlm.endpoint import _data_url
from cuspid.vlm.parsing.shapes import in_image_pixels
from cuspid.vlm.presets import load_preset, preset_matching
from cuspid.vlm.protocol import Image

_GRADE = TypeAdapter(Grade)


class TaskOptions(TypedDict, total=False):
    preset: str
    prompts: str
    judge: str
    judge_base_url: str


def task_for(suite: str, data: str, options: dict[str, Any]) -> Task:
    check_options(options, TaskOptions)
    _questions.cache_clear()
    samples = [
        Sample(own.text or own.id, target=text_of(own.truth), id=own.id, metadata=dict(own.groups))
        for own in _questions(suite, data).values()
    ]
    prompts = options.get("prompts")
    return Task(
        dataset=MemoryDataset(samples, name=Path(data).name, location=data),
        solver=ask(suite, data, options.get("preset"), prompts),
        scorer=mark(suite, data, prompts, options.get("judge"), options.get("judge_base_url")),
        metrics=[suite_metrics(suite, data)],
        config=GenerateConfig(temperature=0),
        fail_on_error=False,  # an unreadable image or a failed request is unscored, as in `eval`
    )


@cache
def _questions(suite: str, data: str) -> dict[str, Question]:
    return {own.id: own for own in suite_named(suite).load(Path(data), None).questions}


@solver
def ask(suite: str, data: str, preset: str | None = None, prompts: str | None = None) -> Solver:
    """Images are loaded as their turn comes, and are sent without metadata."""
    questions, templates = _questions(suite, data), Prompts.load(path_of(prompts))

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        question = questions[str(state.sample_id)]
        own = load_preset(preset) if preset else preset_matching(state.model.name)
        pictures = await to_thread.run_sync(question.images.load) if question.images else []
        images = [Image(picture.pixels) for picture in pictures]
        state.user_prompt.content = [
            *[ContentImage(image=await to_thread.run_sync(_data_url, i, own)) for i in images],
            ContentText(text=suite_named(suite).prompt(question, Asking(templates, own))),
        ]
        if own.system:
            state.messages.insert(0, ChatMessageSystem(content=own.system))
        state = await generate(state)
        if images:
            text = in_image_pixels(state.output.completion, own.canvas(images[0].size_wh))
            state.store.set("reply", text)
        return state

    return solve


@scorer(metrics=[])
def mark(
    suite: str,
    data: str,
    prompts: str | None = None,
    judge: str | None = None,
    judge_base_url: str | None = None,
) -> Scorer:
    options = ScoreOptions(prompts=prompts, judge=judge, judge_base_url=judge_base_url)
    grader = scorer_for(suite_named(suite), options, None, silent).grader
    questions = _questions(suite, data)
    # A local judge keeps state between calls, so it takes one at a time.
    limiter = CapacityLimiter(8 if str(judge).startswith("openai:") else 1)

    def grade_of(question: Question, reply: str) -> Grade:
        replies = {question.id: Prediction(id=question.id, text=reply)}
        verdicts = grader.verdicts(grader.cases([question], replies))
        return grader.graded([question], replies, verdicts)[0].grade

    async def score(state: TaskState, target: Target) -> Score:
        question, reply = questions[str(state.sample_id)], state.store.get("reply")
        reply = state.output.completion if reply is None else reply
        grade = await to_thread.run_sync(grade_of, question, reply, limiter=limiter)
        told: dict[str, Any] = {
            "answer": text_of(grade.parsed),
            "explanation": f"{grade.status}. {grade.note}".strip(),
            "metadata": asdict(grade),
        }
        return Score.unscored(**told) if grade.score is None else Score(value=grade.score, **told)

    return score


@metric(scores="unreduced")
def suite_metrics(suite: str, data: str) -> Metric:
    """The suite's own metrics; for the headline, also the ends of its 95% interval."""

    def compute(scores: list[SampleScore]) -> dict[str, float]:
        own, questions = suite_named(suite), _questions(suite, data)
        items = [
            Graded(questions[str(s.sample_id)], None, _GRADE.validate_python(s.score.metadata))
            for s in scores
        ]
        found = metrics.metrics_of(own, [i for i in items if i.grade.score is not None], [])
        if (headline := found.get(own.headline)) is None:
            return {own.headline: math.nan}
        ends = {f"{own.headline}_low": headline.low, f"{own.headline}_high": headline.high}
        return {own.headline: headline.value, **ends} | {k: m.value for k, m in found.items()}

    return compute
