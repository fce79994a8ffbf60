"""Time the workbench in Chromium, from a change until the frame that shows its pictures.

    python -m benchmarks.redraw [BUILT_STUDY]

Without a folder, it uses the default study. No change repeats an earlier one, so no cache answers.
The server's CPU includes its drawing processes, and is measured on Linux only.
"""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support.server import Served
from tests.support.studies import make_study

TIMES = 20
CHANGE = """async ([selector, value]) => {
  const control = document.querySelector(selector), panes = document.getElementById("panes");
  const busy = () => panes.querySelector("[aria-busy=true]");
  await new Promise(requestAnimationFrame);
  const start = performance.now();
  control.value = value;
  for (const type of ["input", "change"]) control.dispatchEvent(new Event(type));
  if (!busy()) throw new Error("That changed nothing.");
  await new Promise((done) => {
    const watcher = new MutationObserver(() => busy() || done(watcher.disconnect()));
    watcher.observe(panes, { subtree: true, attributeFilter: ["aria-busy"] });
  });
  // A task queued from an animation frame runs once that frame is painted.
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const refusal = panes.querySelector(".refusal");
  if (refusal) throw new Error(refusal.textContent);
  return performance.now() - start;
}"""


def cpu_ms(server):
    total = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = path.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        if int(fields[2]) == server.process.pid:
            total += 10 * (int(fields[11]) + int(fields[12]))
    return total


def browser_cpu_ms(page):
    session = page.context.browser.new_browser_cdp_session()
    return 1000 * sum(
        p["cpuTime"] for p in session.send("SystemInfo.getProcessInfo")["processInfo"]
    )


def report(page, server, name, selector, values):
    before, browser_before = cpu_ms(server), browser_cpu_ms(page)
    times = sorted(page.evaluate(CHANGE, [selector, str(value)]) for value in values)
    cpu = (cpu_ms(server) - before) / len(times)
    browser = (browser_cpu_ms(page) - browser_before) / len(times)
    median, high = statistics.median(times), times[int(0.9 * len(times))]
    print(
        f"{name:<28} median {median:4.0f} ms, 90% within {high:4.0f} ms, "
        f"CPU {cpu:4.0f} ms in the server and {browser:4.0f} ms in Chromium"
    )


def measure(page, server):
    page.goto(server.lab)
    start = time.perf_counter()
    page.goto(f"{server.url}lab/displays?tab=design")
    page.wait_for_selector(".picture svg")
    print(f"First picture after {time.perf_counter() - start:.1f} s")
    page.wait_for_selector("[data-warm]")
    print(f"Models loaded after {time.perf_counter() - start:.1f} s")
    report(page, server, "An option, one pane", "#option-top", range(1, 13))
    page.locator("summary", has_text="Labels").click()
    labels = (f"Label {n}" for n in range(TIMES))
    report(page, server, "A label, one pane", ".relabel input", labels)
    report(page, server, "Another patient, all panes", "#case", range(2, 2 + TIMES))
    page.get_by_role("button", name="What if").click()
    box = page.locator("#values input[type=number]").first
    values = (float(box.input_value() or 0) + n for n in range(1, 1 + TIMES))
    report(page, server, "A what-if, all panes", "#values input[type=number]", list(values))
    page.goto(f"{server.url}lab/displays?v=lime&v=counterfactual&v=pdp&v=beeswarm")
    page.wait_for_selector("[data-warm]")
    report(page, server, "Another patient, 4 methods", "#case", range(2, 2 + TIMES))


def main():
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        directory = sys.argv[1] if sys.argv[1:] else make_study(Path(scratch) / "study")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1920, "height": 1080})
        page.set_default_timeout(120_000)
        with Served(directory) as server:
            measure(page, server)


if __name__ == "__main__":
    main()
