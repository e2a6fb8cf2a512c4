from string import Formatter

import pytest

from cuspid.dental.conditions import condition_named, conditions, packaged
from cuspid.dental.views import view_named_in


def test_dentvlm_has_17_disease_and_19_malocclusion_tasks():
    families = [c.family for c in conditions().values() if c.dentvlm]
    assert (families.count("dis"), families.count("mal")) == (17, 19)


def test_no_spelling_names_two_conditions():
    for task, condition in conditions().items():
        for spelling in (condition.en, condition.zh, *condition.synonyms, *condition.labels):
            assert condition_named(spelling) == task


def test_both_languages_take_the_same_values():
    for key, phrase in packaged("phrases.yaml").items():
        english, chinese = (
            {f[1] for f in Formatter().parse(phrase[n]) if f[1]} for n in ("en", "zh")
        )
        assert english == chinese, key


@pytest.mark.parametrize(
    ("name", "view"),
    [
        ("", None),
        ("Japan_2024", None),
        ("OPG-12", "panoramic"),
        ("patientCeph2", "lateral"),
        ("right lateral", "right"),
        ("left_bitewing", "bitewing"),
        ("张三全景片", "panoramic"),
    ],
)
def test_views_in_names(name, view):
    assert view_named_in(name) == view
