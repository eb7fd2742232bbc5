import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.web.browser import chromium

ENGLISH = "# The kettle 🫖\n\nMarry the plug into the wall. Fill it with <b>water</b>, and then marry the plug again.\n"
ARABIC = "# الغلاية\n\nتزوج القابس في الحائط ثم املأ الغلاية بالماء. لا تلمس القابس بيد مبللة.\n"
PHONE = {"viewport": {"width": 375, "height": 720}, "has_touch": True, "is_mobile": True}
PLACE_OF = """(span, word) => {
  const range = new Range(), start = span.textContent.lastIndexOf(word);
  range.setStart(span.firstChild, start), range.setEnd(span.firstChild, start + word.length);
  return range.getBoundingClientRect().toJSON();
}"""


@pytest.fixture
def reading(serve):
    """Opens the link of a run's reader, in a browser that has no token."""
    site, faults = serve(token="a-token-for-tests"), []
    with chromium() as browser:

        def open_(text, lang, name="guide.md", **device):
            run = site.run("review", text, name, reviewers=["inbox:mina"], lang=lang, purpose="A kettle's manual")[
                "run"
            ]
            page = browser.new_context(**device).new_page()
            page.on("pageerror", lambda error: faults.append(error.message))
            page.on("console", lambda message: message.type == "error" and faults.append(message.text))
            page.goto(site.url + site.http.get(f"/runs/{run}/links").json()["items"][0]["url"])
            page.locator("#text").wait_for()
            return page, lambda: site.settled(run)

        yield open_
    assert not faults


def place_of(page, word):
    """Where its last occurrence is on the screen."""
    return page.locator("#text span", has_text=word).last.evaluate(PLACE_OF, word)


def drag(page, first, last):
    start, end = place_of(page, first), place_of(page, last)
    page.mouse.move(start["left"] + 1, start["top"] + 10)
    page.mouse.down()
    page.mouse.move(end["right"] - 1, end["top"] + 10)
    page.mouse.up()


def look(page, tmp_path, name):
    page.screenshot(path=tmp_path / f"{name}.png", full_page=not page.locator("#editor").is_visible())
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    assert [each["id"] for each in Axe().run(page).response["violations"]] == []


def finish(page):
    page.get_by_label("Your verdict").fill("Odd in places.")
    page.reload()
    page.get_by_role("button", name="Send this part").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Thank you. That was all.", timeout=60_000)


def test_by_keyboard_and_mouse(reading, tmp_path):
    page, report = reading(ENGLISH, "en")
    for key in ("Tab", *["ArrowRight"] * 3, *["Shift+ArrowRight"] * 2, "Enter", "ArrowDown", "Tab"):
        page.keyboard.press(key)
    page.keyboard.type("<i>Marry?</i>")
    for key in ("Tab", "Space", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#notes p")).to_have_text("<i>Marry?</i>")
    drag(page, "plug", "plug")
    page.get_by_role("button", name="Add a note").click()
    page.get_by_label("How does it read").fill("Again?")
    page.get_by_role("button", name="Save note").click()
    look(page, tmp_path, "desktop")
    finish(page)
    done = report()
    assert (done["status"], done["verdicts"][0]["verdict"]) == ("complete", "Odd in places.")
    assert [(each["quote"], each["start"], each["kind"], each["severity"]) for each in done["notes"]] == [
        ("Marry the plug", ENGLISH.index("Marry"), "suspect", "major"),
        ("plug", ENGLISH.rindex("plug"), "naturalness", "minor"),
    ]


def test_markdown_is_set_and_a_note_may_span_its_marks(reading):
    text = "# Tea 🫖\n\n1. Boil **fresh _cold_** water.\n1. Wait.\n"
    page, report = reading(text, "en")
    expect(page.locator("#text > *")).to_have_text(["Tea 🫖", "Boil fresh cold water.", "Wait."])
    expect(page.locator("#text ol").last).to_have_attribute("start", "2")
    drag(page, "cold", "water")
    expect(page.locator("#chosen")).to_have_text("cold water")
    page.get_by_role("button", name="Add a note").click()
    page.get_by_label("How does it read").fill("Why cold?")
    page.get_by_role("button", name="Save note").click()
    finish(page)
    assert [each["quote"] for each in report()["notes"]] == ["cold_** water"]


def test_what_only_looks_like_markup_is_shown(reading):
    page, _ = reading("Write to &copy [Ann](the clerk).", "en", "letter.txt")
    expect(page.locator("#text")).to_have_text("Write to &copy [Ann](the clerk).")


def test_by_touch_in_the_dark_from_right_to_left(reading, tmp_path):
    page, report = reading(ARABIC, "ar", color_scheme="dark", **PHONE)
    expect(page.locator("#text")).to_have_attribute("dir", "rtl")
    for word in ("تلمس", "بيد"):
        place = place_of(page, word)
        page.touchscreen.tap(place["x"] + place["width"] / 2, place["y"] + place["height"] / 2)
        expect(page.locator("#chosen")).to_contain_text(word)
    look(page, tmp_path, "chosen")
    page.get_by_role("button", name="Add a note").tap()
    page.get_by_label("How does it read").fill("غريب")
    look(page, tmp_path, "editor")
    page.get_by_role("button", name="Save note").tap()
    look(page, tmp_path, "noted")
    finish(page)
    assert [each["quote"] for each in report()["notes"]] == ["تلمس القابس بيد"]
