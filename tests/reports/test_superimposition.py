import cmath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuspid.dental.cephalometry import Scale
from cuspid.dental.report import ImageReport
from cuspid.reports.superimposition import superimpose

HEAD = {"Sella": 0j, "Nasion": cmath.rect(70, -0.12217), "Pogonion": 65 + 100j, "Menton": 57 + 107j}


def visit(head, angle=0, mirror=False, pixel_mm=0.2, basis="ruler"):
    moved = {
        name: (-z.conjugate() if mirror else z) * cmath.rect(1 / pixel_mm, angle) + 900 + 700j
        for name, z in head.items()
    }
    image = ImageReport(path="a", view="lateral", width=2000, height=2000)
    image.landmarks = {name: (z.real, z.imag) for name, z in moved.items()}
    image.scale = Scale(pixel_mm=pixel_mm, basis=basis) if basis else None
    return [image]


def shifts(result):
    return {own.name: complex(own.forward, own.down) for own in result.shifts}


@given(st.floats(-3.2, 3.2), st.booleans(), st.floats(0.05, 1))
def test_only_what_moved_shifts_whatever_the_films_pose(angle, mirror, pixel_mm):
    later = visit(HEAD | {"Pogonion": 70 + 102j}, angle, mirror, pixel_mm)
    result = superimpose(visit(HEAD), later)
    assert shifts(result) == pytest.approx({"Nasion": 0, "Pogonion": 5 + 2j, "Menton": 0}, abs=0.02)
    assert [own.within_error for own in result.shifts] == [True, False, True]
    assert (result.unit, result.scales_differ) == ("mm", False)


def test_without_two_scales_sizes_are_shares_of_the_cranial_base():
    result = superimpose(visit(HEAD), visit(HEAD | {"Menton": 57 + 114j}, pixel_mm=0.1, basis=None))
    assert result.unit == "%" and shifts(result)["Menton"] == pytest.approx(10j, abs=0.02)
    assert superimpose(visit(HEAD), visit(HEAD, basis="at detector")).scales_differ
    assert superimpose(visit(HEAD), visit({"Menton": 0j})) is None
