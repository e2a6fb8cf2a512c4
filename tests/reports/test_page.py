import shutil

import cuspid
from cuspid.dental.teeth import PERMANENT
from helpers import CEPHALOGRAM, PANORAMIC


def test_the_page_in_a_browser(browser, tmp_path):
    folder = tmp_path / "<img src=x onerror=alert(1)>"
    folder.mkdir()
    shutil.copy(PANORAMIC, folder / '"><b id=evil>.jpg')
    shutil.copy(CEPHALOGRAM, folder)
    (folder / "<i id=evil>.png").touch()
    cuspid.read(folder, out=tmp_path / "out", pixel_mm=0.2)
    (path,) = (tmp_path / "out").glob("*.html")

    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    words = page.inner_text("main")
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]
    assert page.locator("#evil, script").count() == 0 and folder.name in words
    assert words.count("not a medical device") == 1
    for wanted in (
        "cysts, tumours or fractures",
        "Not assessed",
        "Think",
        "Overjet",
        "Specificity",
        "Steiner",
    ):
        assert wanted in words
    cells = page.locator(".cell").all()
    assert tuple(cell.get_attribute("data-tooth") for cell in cells) == PERMANENT
    assert page.locator(".overlay polygon").count() == 32
    assert page.locator(".overlay circle").count() == 25

    page.locator(".toggle input").first.uncheck()
    assert not page.locator(".overlay polygon").first.is_visible()
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_chinese_and_universal_numbers(tmp_path):
    report = cuspid.read(PANORAMIC, out=tmp_path, lang="zh", notation="universal")
    page = (tmp_path / "synthetic-panoramic.html").read_text(encoding="utf-8")
    assert "牙科影像报告" in page and ">48<" not in page and ">32<" in page
    assert report.images[0].teeth[0].fdi == "18"
