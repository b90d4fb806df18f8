#!/bin/sh
# Prints the path of a Chromium for the page's tests: $REVDICT_BROWSER, one on PATH, or Playwright's own.
# With --install, gets one if there is none. Usage: [PYTHON=.venv/bin/python] tests/find_browser.sh [--install]
python=${PYTHON:-python3}

find_browser() {
    if [ -n "$REVDICT_BROWSER" ]; then
        command -v "$REVDICT_BROWSER" && exit 0
        echo "REVDICT_BROWSER is $REVDICT_BROWSER, which is no program. Give the path of Chromium or Chrome." >&2
        exit 1
    fi
    for name in chromium chromium-browser google-chrome google-chrome-stable \
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
        command -v "$name" && exit 0
    done
    own=$("$python" -c 'from playwright.sync_api import sync_playwright
with sync_playwright() as playwright: print(playwright.chromium.executable_path)' 2>/dev/null)
    [ -x "$own" ] && echo "$own" && exit 0
}

find_browser
if [ "$1" = --install ]; then
    if [ "$(id -u)" = 0 ] && grep -qsx 'ID=debian' /etc/os-release; then
        (apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium) >&2
    else
        "$python" -m playwright install chromium --no-shell >&2
    fi
    find_browser
fi
echo "No Chromium was found. Install it, set REVDICT_BROWSER, or run: tests/find_browser.sh --install" >&2
exit 1
