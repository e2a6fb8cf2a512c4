import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuspid.dental import teeth
from cuspid.dental.geometry import iou

ALL = teeth.PERMANENT + teeth.PRIMARY


def test_the_lower_row_runs_from_48_to_38():
    assert " ".join(teeth.LOWER) == "48 47 46 45 44 43 42 41 31 32 33 34 35 36 37 38"


@pytest.mark.parametrize(
    ("text", "notation", "fdi"),
    [
        ("", "fdi", None),
        ("14", "universal", "26"),
        ("5", "universal", "14"),
        ("17", "universal", "38"),
        ("a", "universal", "55"),
        ("K", "universal", "75"),
        ("#14", "fdi", "14"),
        ("19", "fdi", None),
        ("UR6", "palmer", "16"),
        ("LLE", "palmer", "75"),
    ],
)
def test_notations(text, notation, fdi):
    assert teeth.from_notation(text, notation) == fdi


@given(st.sampled_from(ALL), st.sampled_from(["fdi", "universal", "palmer"]))
def test_notations_round_trip(fdi, notation):
    assert teeth.from_notation(teeth.to_notation(fdi, notation), notation) == fdi


@given(st.sampled_from(ALL))
def test_a_mirror_swaps_the_side_only(fdi):
    twin = teeth.mirrored(fdi)
    assert teeth.is_right(twin) != teeth.is_right(fdi)
    assert (teeth.is_upper(twin), twin[1]) == (teeth.is_upper(fdi), fdi[1])


def test_regions_take_the_patients_side():
    assert teeth.regions_of(["38", "23", "14"]) == [
        "upper_right_posterior",
        "upper_anterior",
        "lower_left_posterior",
    ]


boxes = st.tuples(*[st.integers(0, 50)] * 4).map(lambda b: (b[0], b[1], b[0] + b[2], b[1] + b[3]))


@given(boxes, boxes)
def test_iou_is_a_symmetric_share(a, b):
    assert 0 <= iou(a, b) == iou(b, a) <= 1
