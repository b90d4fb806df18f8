"""The page, in headless Chromium."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.serving import serving
from tests.browser import chromium, find_browser
from tests.little import MARKUP, little_home  # noqa: F401

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def url():
    with serving("--method", "bm25") as server:
        yield server.url


@pytest.fixture(scope="module")
def context(url):
    if not (path := find_browser()):
        pytest.skip("no Chromium; run tests/find_browser.sh --install")
    with chromium(path) as browser:
        yield browser.new_context(base_url=url, permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture
def page(context, url):
    """Fails the test if the page throws, opens a dialog, or asks another host for anything."""
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
    page.on("request", lambda request: request.url.startswith((url, "data:")) or faults.append(request.url))
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    yield page
    page.close()
    assert not faults


def visit(page, query=""):
    page.goto(f"/?{query}")
    expect(page.locator("#status")).not_to_be_empty()


def words(page):
    return page.locator(".word")


def test_typing_searches_filters_narrow_and_the_address_can_be_shared(page):
    visit(page)
    page.keyboard.type("animal")
    expect(words(page)).to_have_count(5)
    page.get_by_label("Starts with").fill("g")
    expect(words(page)).to_have_text(["giraffe"])
    expect(page.locator(".definition")).to_have_text("a tall animal with a long neck")
    page.get_by_label("Starts with").fill("")
    page.get_by_role("button", name="More hints").click()
    page.get_by_label("Rhymes with").fill("hat")
    page.get_by_label("Order").select_option("alphabetical")
    expect(words(page)).to_have_text(["bat", "cat"])

    page.get_by_role("button", name="Copy link").click()
    expect(page.locator("#toast")).to_contain_text("Copied")
    link = page.evaluate("navigator.clipboard.readText()")
    page.get_by_role("button", name="Clear").click()
    expect(words(page)).to_have_count(0)
    page.goto(link)
    expect(words(page)).to_have_text(["bat", "cat"])
    expect(page.get_by_label("Rhymes with")).to_be_visible()
    expect(page.get_by_label("Describe the word")).to_have_value("animal")


def test_a_late_reply_never_overwrites_a_newer_one(page):
    # The reply is held inside the page, where cancelling the request no longer stops it.
    page.add_init_script("""
        const real = fetch;
        window.fetch = async (address) => {
          const answer = await (await real(address)).json();
          if (address.includes("storm")) await new Promise((resolve) => (window.release = resolve));
          return { json: async () => answer };
        };""")
    visit(page)
    page.locator("#q").fill("storm")
    page.evaluate("async () => { while (!window.release) await new Promise((r) => setTimeout(r, 20)); }")
    page.locator("#q").fill("trunk")
    expect(words(page)).to_have_text(["elephant"])
    page.evaluate("async () => { release(); await new Promise((r) => setTimeout(r, 50)); }")
    assert words(page).all_text_contents() == ["elephant"]


def test_the_keyboard_copies_a_word_and_opens_its_explanation(page):
    visit(page, "q=place+for+bees&starts_with=a")
    for key in ("Tab", "Tab", "Enter", "Tab", "Tab", "Tab", "Enter"):  # by way of "Skip to the words"
        page.keyboard.press(key)
    expect(page.locator("#toast")).to_have_text("Copied “apiary”")
    assert page.evaluate("navigator.clipboard.readText()") == "apiary"
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    graph = page.get_by_role("img", name="place leads to apiary. bee leads to hive leads to apiary")
    expect(graph.locator(".node")).to_have_text(["place", "bee", "hive", "apiary"])
    page.keyboard.press("Enter")
    expect(graph).to_have_count(0)


def test_more_words_keeps_the_place(page):
    visit(page, "q=stone")
    expect(words(page)).to_have_count(20)
    page.get_by_role("button", name="More words").click()
    expect(words(page).nth(20)).to_be_focused()
    expect(page.get_by_role("button", name="More words")).to_be_hidden()


def test_another_dictionary_lacks_sounds(page):
    visit(page, "q=ladra")
    expect(page.locator("#status")).to_contain_text("no word of the description")
    page.get_by_label("Dictionary").select_option("spanish")
    expect(words(page)).to_have_text(["perro"])
    expect(words(page)).to_have_attribute("lang", "es")
    expect(page.get_by_label("Rhymes with")).to_be_disabled()
    visit(page, "q=ladra&index=gone")
    expect(page.locator("#status")).to_contain_text("no index 'gone'")


def test_methods_side_by_side(page):
    visit(page, "q=storm&compare=bm25")
    page.get_by_role("checkbox", name="graph", exact=True).check()
    expect(page.locator(".column h3")).to_have_text(["bm25", "graph"])
    expect(page.locator(".agreed .word")).to_have_text(["blizzard", "blizzard"])
    expect(page).to_have_url(re.compile("compare=bm25%2Cgraph"))
    assert Axe().run(page).violations_count == 0


def test_markup_stays_text(page):
    visit(page)
    page.locator("#q").fill(f"markup {MARKUP}")
    expect(words(page).first).to_have_text(MARKUP)
    page.locator(".why").first.click()
    expect(page.locator(".node.found")).to_have_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)


def test_only_a_voice_on_this_machine_says_a_word(page):
    page.add_init_script("""
        window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
        speechSynthesis.getVoices = () => [{lang: "en-US"}, {lang: "en-GB", localService: true}];
        speechSynthesis.speak = ({text, voice}) => (window.said = [text, voice.lang]);""")
    visit(page, "q=storm")
    page.get_by_role("button", name="Say it").click()
    assert page.evaluate("said") == ["blizzard", "en-GB"]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 320)])
def test_accessibility(page, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    visit(page, "q=place+for+bees&length=3-8")
    page.locator(".why").first.click()
    expect(page.locator(".graph")).to_be_visible()
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth")


def test_the_api_docs_work_offline(page):
    page.goto("/docs")
    expect(page.locator(".opblock-summary-path", has_text="/words")).to_be_visible()
