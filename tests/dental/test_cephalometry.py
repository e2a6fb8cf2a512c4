import cmath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuspid.dental.cephalometry import ALL_MEASURES, FURTHER_LANDMARKS, LANDMARKS, MEASURES, measure
from cuspid.dental.norms import default_norms

_BY_LABEL = {
    "S": (0, 0), "N": (69, -9), "A": (68.5, 48), "B": (64, 87), "Po": (-24, 21), "Or": (54, 21),
    "Go": (-5, 77), "Me": (57, 107), "Gn": (62, 105), "UIT": (72, 72), "LIT": (69, 70),
    "Pog": (65, 100), "ANS": (73, 43), "PNS": (20, 43), "Ar": (-14, 32), "Sn": (85, 47),
    "Ls": (87, 62), "Li": (84, 77), "Pog'": (77, 100), "UIA": (63, 50), "LIA": (58, 89),
    "UMT": (40, 66), "LMT": (41, 67), "UPM": (51, 68), "LPM": (52, 69),
}  # fmt: skip
FACE = {name: _BY_LABEL[label] for name, label in LANDMARKS.items()}
TRACED = FACE | {
    n: _BY_LABEL[label] for n, label in FURTHER_LANDMARKS.items() if label in _BY_LABEL
}


def test_worked_example():
    values = measure(FACE, 1.0)
    wanted = {"SNA": 82.07, "SNB": 79.59, "ANB": 2.48, "FMA": 25.82, "SN-GoGn": 30.11, "S-N": 69.58}
    assert {name: values[name] for name in wanted} == pytest.approx(wanted, abs=0.006)
    assert values.keys() == MEASURES.keys()
    for positive in ("Overjet", "Overbite", "U1-NA", "L1-NB", "Upper lip", "Convexity"):
        assert 0 < values[positive] < 6


def test_measures_that_need_apices_and_molars():
    values = measure(TRACED, 1.0)
    wanted = {"U1-SN": 104.82, "IMPA": 94.25, "Interincisal angle": 127.68, "Wits": -2.55}
    assert {name: values[name] for name in wanted} == pytest.approx(wanted, abs=0.006)
    assert values.keys() == ALL_MEASURES.keys() == default_norms().norms.keys()


def test_the_measures_of_the_named_analyses():
    values = measure(TRACED, 1.0)
    assert values["FMA"] + values["IMPA"] + values["FMIA"] == pytest.approx(180)
    steiner = ("ANB", "U1-NA angle", "L1-NB angle", "Interincisal angle")
    assert sum(values[name] for name in steiner) == pytest.approx(180)
    wanted = {"A-B plane": -4.48, "OP-FH": 8.53, "OP-SN": 15.96, "L1-OP": 21.54, "U1-APog": 5.10}
    assert {name: values[name] for name in wanted} == pytest.approx(wanted, abs=0.01)


def test_class_three_is_negative():
    values = measure(FACE | {"B-point": (75, 87), "Lower Incisor Tip": (77, 78)}, 1.0)
    assert max(values["ANB"], values["Overjet"], values["Overbite"]) < 0


@given(st.floats(-3.2, 3.2), st.booleans(), st.floats(0.05, 2))
def test_rotation_mirroring_and_resolution_change_nothing(angle, mirror, pixel_mm):
    def moved(x, y):
        z = complex(-x if mirror else x, y) * cmath.exp(1j * angle) / pixel_mm + 500
        return z.real, z.imag

    values = measure({name: moved(*point) for name, point in TRACED.items()}, pixel_mm)
    assert values == pytest.approx(measure(TRACED, 1.0))


def test_no_millimetres_without_a_scale():
    assert {MEASURES[name].unit for name in measure(FACE, None)} == {"deg", "%"}


def test_measures_without_their_landmarks_are_left_out():
    values = measure({n: p for n, p in FACE.items() if n != "Porion"}, 1.0)
    assert MEASURES.keys() - values.keys() == {"FMA", "Facial angle", "Y-axis"}
    assert measure({}, 1.0) == {}
