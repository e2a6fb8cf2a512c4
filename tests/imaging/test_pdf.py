import numpy as np
import pypdfium2
import pytest
import typst

from cuspid.imaging.load import load_image
from cuspid.imaging.picture import UnreadableImageError
from cuspid.reading.cases import find_cases
from helpers import save_image

NOISE = np.random.default_rng(0).integers(0, 256, (301, 403, 3), np.uint8)


@pytest.fixture
def letter(tmp_path):
    (tmp_path / "in").mkdir()
    for name, pixels in {"a": NOISE, "grey": NOISE[..., 0], "logo": NOISE[:60, :90]}.items():
        save_image(tmp_path / f"{name}.png", pixels)

    def write(body):
        (tmp_path / "a.typ").write_text(body)
        typst.compile(tmp_path / "a.typ", tmp_path / "in" / "a.pdf", ignore_system_fonts=True)
        return tmp_path / "in" / "a.pdf"

    return write


def test_each_picture_is_a_source_with_its_own_pixels(letter):
    path = letter("""#image("logo.png") Dear colleague, #image("a.png", width: 9.3cm)
        #pagebreak() #image("grey.png", width: 5cm)""")
    (case,) = find_cases([path.parent], "together")
    assert [source.label.name for source in case.sources] == ["a.pdf#1", "a.pdf#2"]
    assert np.array_equal(case.sources[0].load().pixels, NOISE)
    assert np.array_equal(case.sources[1].load().pixels, NOISE[..., 0])


@pytest.mark.parametrize(
    ("wrapper", "expected"),
    [
        ("rotate(90deg, reflow: true, {})", np.rot90(NOISE, -1)),
        ("scale(x: -100%, {})", NOISE[:, ::-1]),
        ("box(clip: true, width: 250pt, align(left, {}))", NOISE[:, :250]),
    ],
)
def test_a_picture_is_as_the_page_shows_it(letter, wrapper, expected):
    path = letter("#" + wrapper.format('image("a.png", width: 403pt)'))
    assert np.array_equal(load_image(path).pixels, expected)


def test_a_turned_page_and_a_page_within_a_page(letter, tmp_path):
    inner = pypdfium2.PdfDocument(letter('#image("a.png", width: 8cm)'))
    outer = pypdfium2.PdfDocument.new()
    page, form = outer.new_page(700, 900), inner.page_as_xobject(0, outer).as_pageobject()
    form.transform(pypdfium2.PdfMatrix().scale(0.8, 0.8).translate(30, 50))
    page.insert_obj(form)
    page.gen_content()
    page.set_cropbox(20, 30, 690, 880)
    page.set_rotation(90)
    outer.save(tmp_path / "b.pdf")
    assert np.array_equal(load_image(tmp_path / "b.pdf").pixels, np.rot90(NOISE, -1))


def test_bands_are_joined(letter, tmp_path):
    ramp = np.tile(np.arange(300)[:, None] // 2, 403).astype(np.uint8)
    for n in range(3):
        save_image(tmp_path / f"{n}.png", ramp[100 * n : 100 * n + 100])
    path = letter('#stack(..range(3).map(n => image(str(n) + ".png", width: 403pt)))')
    assert np.abs(load_image(path).pixels.astype(int) - ramp).max() < 2


def test_letters_and_our_own_reports_are_stray_in_a_folder(letter):
    for body in ("No image", '#set document(keywords: "Cuspid")\n#image("a.png")'):
        path = letter(body)
        save_image(path.with_name("b.png"), NOISE)
        assert find_cases([path.parent], "together")[0].skipped == [path]
    with pytest.raises(UnreadableImageError, match="no picture"):
        load_image(letter("No image"))
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(UnreadableImageError, match="Damaged"):
        load_image(path)
