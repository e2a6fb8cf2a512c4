"""The named analyses and the superimposition, in Chromium."""

from playwright.sync_api import expect

from web_actions import add_case_read_as
from web_server import watched_page


def test_analyses_and_two_superimposed_visits(browser, site, demo, tmp_path):
    first = demo.images[1]
    x, y = first.landmarks["Pogonion"]
    second = first.model_copy(update={"landmarks": first.landmarks | {"Pogonion": (x + 25, y)}})
    ids = []
    for name, image in {"first": first, "second": second}.items():
        (tmp_path / name).mkdir()
        ids.append(add_case_read_as(site, tmp_path / name, image)["id"])
    with watched_page(browser, f"{site.url}/#/cases/{ids[0]}") as page:
        page.get_by_role("tab", name="Measurements").click()
        page.get_by_label("Analysis").select_option("Tweed")
        expect(page.locator("[data-measure] th")).to_have_text(["FMA", "FMIA", "IMPA"])
        page.get_by_label("Analysis").select_option("Downs")
        expect(page.locator("[data-measure=FMA]")).to_contain_text("21.9 ± 3.2")

        page.goto(f"{site.url}/#/cases/{ids[0]}/compare/{ids[1]}")
        section = page.locator(".superimposition")
        expect(section.locator("tr.changed th")).to_have_text(["Pogonion"])
        expect(section.locator("g.before polyline, g.after polyline")).to_have_count(12)
