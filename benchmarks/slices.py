"""How long the dashboard takes to change its slice in Chromium, and how large it is.

    python benchmarks/slices.py [FOLDER]

FOLDER holds pyradiomics' brain1_image.nrrd and brain1_label.nrrd, and needs the imaging extra.
A change is timed from its key event until the new images have loaded and a frame has been painted.
"""

import shutil
import sys
import time
import zlib
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from explainlab.charts.render import to_bytes
from explainlab.imaging.volumes import Scan

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.support.phantom import dashboard

CHANGES = """async (view) => {
  const svg = document.querySelector("svg");
  await svg.reaction.ready;
  svg.reaction.set({ view });
  const slider = svg.querySelector("[role=slider]:not([display])");
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const images = [...svg.querySelectorAll("g:not([display]) > image")];
  const times = [];
  for (let n = 0; n < 40; n++) {
    await frame();
    const [before, start] = [images.map((image) => image.dataset.slice), performance.now()];
    const key = n % 8 < 4 ? "ArrowRight" : "ArrowLeft";
    slider.dispatchEvent(new KeyboardEvent("keydown", { key }));
    const changed = images.filter(({ dataset: { slice } }, at) => slice && slice !== before[at]);
    await Promise.all(changed.map((image) => new Promise((done) => (image.onload = done))));
    await frame();
    times.push(performance.now() - start);
  }
  return times;
}"""


def generated(shape, spacing, sequences, radius_mm):
    """A noisy head with a round region."""
    grid = np.meshgrid(
        *((np.arange(n) - n / 2) * mm for n, mm in zip(shape, spacing, strict=True)),
        indexing="ij",
        sparse=True,
    )
    distance, rng = np.sqrt(sum(axis**2 for axis in grid)), np.random.default_rng(1)
    head, mask = distance < 85, distance < radius_mm
    images = (head * (1 + mask + rng.normal(0, 0.05, shape)) for _ in range(sequences))
    return Scan({f"S{n}": each.astype(np.float32) for n, each in enumerate(images)}, mask, spacing)


def scans():
    if len(sys.argv) > 1:
        from explainlab.imaging.preparing import read_scan

        folder = Path(sys.argv[1])
        images = {"T1": folder / "brain1_image.nrrd"}
        yield "brain1 at 1 mm", read_scan(images, folder / "brain1_label.nrrd"), "standard"
    yield "4 x 240x240x155", generated((240, 240, 155), (1, 1, 1), 4, 25), "standard"
    yield "512x512x60, in full", generated((512, 512, 60), (0.5, 0.5, 3), 1, 15), "full"


def main():
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name, scan, detail in scans():
            start = time.process_time()
            drawing = dashboard(scan, detail=detail)
            sent = len(zlib.compress(drawing.svg.encode(), 3))
            print(f"{name}: {time.process_time() - start:.1f} s of CPU, {sent / 1e6:.2f} MB sent")
            page.set_content(to_bytes(drawing.chart, "html", name).decode())
            for view in ("axial", "coronal", "sagittal"):
                median, slow = np.percentile(page.evaluate(CHANGES, view), [50, 95])
                print(f"  {view}: median {median:.0f} ms, 95th percentile {slow:.0f} ms")


if __name__ == "__main__":
    main()
