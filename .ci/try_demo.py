"""Start the installed demo, and open every kind of page."""

import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.request import HTTPCookieProcessor, build_opener

PAGES = {
    "": "I agree to take part",
    "static/run.js": "Outbox",
    "fonts.css": "@font-face",
    "lab/displays": "workbench",
    "lab/model": "AUROC",
    "lab/report/simulated": "SIMULATED",
}


def read(browser, address):
    """Status 202 says that the page is still being made."""
    while True:
        with browser.open(address) as page:
            if page.status != 202:
                return page.read().decode()


with tempfile.TemporaryDirectory() as folder:
    command = [Path(sys.executable).with_name("explainlab"), "demo", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as demo:
        try:
            site, sign_in = (demo.stdout.readline().split()[-1] for _ in range(2))
            browser = build_opener(HTTPCookieProcessor())
            browser.open(sign_in).close()
            for path, expected in PAGES.items():
                assert expected in read(browser, site + path), path
        finally:
            demo.terminate()
