"""The dashboard of a phantom, measured on the pixels that Chromium and the PNG file show."""

import io
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from PIL import Image

from explainlab.charts.render import to_bytes
from explainlab.charts.scene import Slider
from explainlab.charts.stacks import Voxels
from explainlab.displays.canvas import Layer, compose
from explainlab.displays.imaging.planes import edges_of
from explainlab.errors import UserError
from explainlab.explain.methods import dashboard as method
from explainlab.explain.result import Request
from explainlab.imaging import viewing
from tests.support.phantom import dashboard, phantom, source

PAINTED = """Promise.all([...document.querySelectorAll("image[href]")].map((image) =>
  Object.assign(new Image(), { src: image.href.baseVal }).decode()))
  .then(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))))"""
# The scan is 60 by 80 by 48 mm. The cube lies 6 mm from its right, 8 from its front and 3 from its
# top. For each view: the image's size, the cube's distance from its left and top, and the letters
# at its left, right, top and bottom.
VIEWS = {
    "axial": ((60, 80), (6, 8), "RLAP"),
    "coronal": ((60, 48), (6, 3), "RLSI"),
    "sagittal": ((80, 48), (8, 3), "APSI"),
}
SLIDER = "[role=slider]:not([display])"


@pytest.fixture(scope="module")
def drawn():
    return dashboard(phantom(), feature="T1_original_firstorder_mean", map=False, outline=False)


@pytest.fixture(scope="module")
def tab(browser):
    with browser.new_page(viewport={"width": 1280, "height": 600}) as page:
        page.set_default_timeout(10_000)
        yield page


def opened(page, drawing):
    page.set_content(to_bytes(drawing.chart, "html", "Phantom").decode())
    page.add_style_tag(content="body, svg { margin: 0 !important }")
    page.evaluate("document.querySelector('svg').reaction.ready")
    return page


@pytest.fixture
def page(tab, drawn):
    return opened(tab, drawn)


def state(page):
    return page.evaluate("document.querySelector('svg').reaction.state")


def press(page, label):
    page.locator(f'[aria-label="{label}"]:visible').click()


def pixels(page):
    page.evaluate(PAINTED)
    return np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB")).astype(int)


def boxes(page):
    """Of the images on show: left, top, width and height."""
    return [tuple(each.bounding_box().values()) for each in page.locator("image:visible").all()]


def extent(found, box):
    """Where the true pixels lie within a box: left, top, width and height."""
    left, top, width, height = map(round, box)
    rows, columns = np.nonzero(found[top : top + height, left : left + width])
    return np.array([columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1])


@pytest.mark.parametrize("view", VIEWS)
def test_each_view_is_radiological_and_true_to_scale(page, view):
    (width, height), corner, letters = VIEWS[view]
    if view != "axial":
        press(page, view.title())
    whole, close = boxes(page)
    assert whole[2] / whole[3] == pytest.approx(width / height, abs=0.01)
    white = pixels(page).min(axis=2) > 127
    assert extent(white, whole) * width / whole[2] == pytest.approx([*corner, 12, 12], abs=0.5)
    assert extent(white, close)[2] == pytest.approx(extent(white, close)[3], abs=2)

    texts = page.locator("text:visible", has_text=re.compile("^[RLAPSI]$")).all()
    places = {(b["x"], b["y"]): t.text_content() for t in texts if (b := t.bounding_box())}
    own = [(x, y) for x, y in places if x < 330 and y < 420]
    ends = [end(own, key=lambda at: at[axis]) for axis in (0, 1) for end in (min, max)]
    assert "".join(places[end] for end in ends) == letters


def test_the_outline_and_the_map_lie_on_the_region(page):
    press(page, "Sagittal")
    close, before = boxes(page)[1], pixels(page)
    cube = extent(before.min(axis=2) > 127, close)
    for name in ("Outline", "Map"):
        press(page, f"Show {name}")
        # Half a voxel is over 10 pixels.
        assert extent(np.ptp(pixels(page), axis=2) > 40, close) == pytest.approx(cube, abs=4)
        press(page, f"Hide {name}")
    assert (pixels(page)[:420, :660] == before[:420, :660]).all()


def test_the_browser_cuts_the_slice_that_a_file_shows(tab):
    drawing = dashboard(phantom(), view="coronal")
    page = opened(tab, drawing)
    first = pixels(page)[:420, :660]
    page.locator(SLIDER).press("ArrowRight")
    assert (pixels(page)[:420, :660] != first).any()
    page.locator(SLIDER).press("ArrowLeft")
    assert page.locator("image:visible").first.get_attribute("href").startswith("data:image/bmp")
    assert np.abs(pixels(page)[:420, :660] - first)[80:390].max() <= 1
    saved = Image.open(io.BytesIO(to_bytes(drawing.chart, "png", "Phantom"))).convert("RGB")
    assert np.abs(np.asarray(saved.reduce(2))[90:380, 20:650] - first[90:380, 20:650]).mean() < 4
    assert b"data-packed" not in to_bytes(drawing.chart, "svg", "Phantom")


def test_the_slice_follows_keys_wheel_and_drag_and_returns_to_the_largest(page):
    # The foot is in the fourth slice from the top.
    assert state(page)["axial"] == "4"
    slider = page.locator(SLIDER)
    for key, number in (("Home", 1), ("ArrowLeft", 1), ("PageUp", 11), ("End", 16)):
        slider.press(key)
        assert slider.get_attribute("aria-valuenow") == str(number)
    assert page.locator("text:visible", has_text="Slice 16 of 16").count() == 1
    assert len(boxes(page)) == 1 and pixels(page)[90:380, 25:310].max() == 0
    page.mouse.move(200, 200)
    page.mouse.wheel(0, -100)
    page.locator('[aria-valuenow="15"]').wait_for()
    box = slider.bounding_box()
    page.mouse.move(box["x"] + 200, box["y"] + 15)
    page.mouse.down()
    page.mouse.move(0, 100, steps=3)
    page.mouse.up()
    page.mouse.move(box["x"] + 200, box["y"] + 15)
    assert state(page)["axial"] == "1"
    press(page, "Largest slice")
    assert state(page)["axial"] == "4"


def test_a_bar_switches_the_map_the_sequence_and_the_scatter(page):
    press(page, "This patient: T2 GLCM contrast")
    assert (state(page)["sequence"], len(boxes(page))) == ("T2", 3)
    assert page.locator("text:visible", has_text="Map: T2 GLCM contrast").count() == 1
    press(page, "This patient: Region volume")
    assert len(boxes(page)) == 2 and page.locator("text:visible", has_text="No map").count() == 1
    press(page, "Cohort: Age")
    assert page.locator("text:visible", has_text="Age (years)").count() == 1


def test_the_bars_are_the_largest_shap_values(drawn):
    table, given = drawn.case.table, source(phantom())
    names, shares = given.dataset.codebook.names, given.attribution.contributions
    means = dict(zip(names, np.abs(shares).mean(axis=0), strict=True))
    assert table.facts["patient"] == names[:6]
    assert table.facts["cohort"] == sorted(names, key=means.get, reverse=True)[:6]
    assert all(row["cohort_mean"] == pytest.approx(means[row["feature"]]) for row in table.rows)
    assert "T2 GLCM contrast: 5.90, +8.1" in drawn.text and "other findings: +1.8" in drawn.text
    assert "16 × 12 × 12 mm" in drawn.text and "1.78 mL" in drawn.text


def test_before_the_advice_nothing_of_the_model_is_sent(drawn):
    plain = dashboard(phantom(), **drawn.display.unaided(drawn.options))
    assert not re.search(r"predicts|63\.5%|GLCM|glcm|Cohort", plain.svg)
    assert "63.5%" in drawn.svg and "data-packed" in plain.svg


def test_a_large_scan_is_averaged_in_place_and_says_so(tab, monkeypatch):
    monkeypatch.setattr(method, "BUDGET", 20_000)
    drawing = dashboard(phantom(), explanation=False, outline=False)
    assert "Averaged to" in drawing.svg
    whole = boxes(opened(tab, drawing))[0]
    found = extent(pixels(tab).min(axis=2) > 127, whole) * 60 / whole[2]
    assert found == pytest.approx([6, 8, 12, 12], abs=1)
    assert "Averaged to" not in dashboard(phantom(), explanation=False, detail="full").svg


@given(arrays(np.uint8, array_shapes(min_dims=3, max_dims=3, max_side=7)))
def test_packing_loses_nothing(levels):
    assert (Voxels.of(levels).levels == levels).all()


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=7)))
def test_an_outline_has_every_edge_of_the_region_once(mask):
    joined = (mask[1:] & mask[:-1]).sum() + (mask[:, 1:] & mask[:, :-1]).sum()
    assert sum(run[2] for runs in edges_of(mask) for run in runs) == 4 * mask.sum() - 2 * joined


@given(st.tuples(*[st.integers(1, 600)] * 3), st.integers(5000, 10**7))
def test_a_block_keeps_to_its_budget_and_is_whole_if_it_can_be(shape, most):
    block = viewing.within(tuple(slice(0, n) for n in shape), (0.7, 0.7, 2), most)
    assert block.voxels <= most
    assert (block.steps == (1, 1, 1)) == (np.prod(shape) <= most)


def test_mistakes_are_named(drawn):
    given = source(phantom())
    given.dataset = replace(given.dataset, scans=None)
    with pytest.raises(UserError, match="this study has none"):
        given.explain(1, Request(method="dashboard"))
    with pytest.raises(UserError, match="both level and width"):
        drawn.display.parse_options({"level": 40})
    with pytest.raises(UserError, match="one of the slider's values"):
        compose(Layer("s", slider=Slider("n", 5, 0, 99), label="N"), state={"n": "6"})
