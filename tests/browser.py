"""Headless Chromium. `python -m tests.browser` retakes docs/page.png."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.serving import serving

HERE = Path(__file__).parent
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def find_browser():
    """The browser's path, or "" after a message on standard error."""
    settings = os.environ | {"PYTHON": sys.executable}
    return subprocess.run(
        ["sh", HERE / "find_browser.sh"], env=settings, stdout=subprocess.PIPE, text=True
    ).stdout.strip()


@contextmanager
def chromium(path):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield browser
        browser.close()


def main(arguments):
    """Arguments go to `revdict serve`."""
    with serving(*arguments) as server, chromium(find_browser() or sys.exit(1)) as browser:
        page = browser.new_page(viewport={"width": 1040, "height": 1000}, color_scheme="light")
        page.goto(f"{server.url}/?q=a+place+where+bees+are+kept&starts_with=a")
        page.locator(".why").first.click()
        page.locator(".reasons p").first.wait_for()
        page.mouse.move(0, 0)
        page.screenshot(path=HERE.parent / "docs" / "page.png")


if __name__ == "__main__":
    main(sys.argv[1:])
