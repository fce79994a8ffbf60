import json
import random
from xml.etree import ElementTree

import altair as alt
import pytest

from explainlab.charts.render import to_bytes, to_svg
from explainlab.displays.canvas import Layer, compose
from explainlab.errors import UserError

SVG = "{http://www.w3.org/2000/svg}"
WORDS = ["Age", "<b>&\"'", "a\x07b", "", "Жук −1", "C:\\big", "\x01"]


def dots(dataset):
    chart = alt.Chart(alt.NamedData(name=dataset)).mark_circle(clip=True)
    return chart.encode(x=alt.X("x:Q"), y=alt.Y("y:Q", scale=None, axis=None))


def scatter(rng, name, marks):
    def pixels():
        return rng.choice([0, rng.randint(-9, 500), rng.uniform(-9, 500), rng.randint(0, 99) / 8])

    layer = Layer(name, marks=marks, rows=[{"x": pixels(), "y": pixels()} for _ in range(3)])
    for _ in range(rng.randint(0, 20)):
        fill = rng.choice(["#123456", "red", "transparent"])
        layer.box(pixels(), pixels(), pixels(), pixels(), fill)
        align = rng.choice(["left", "center", "right"])
        looks = {"size": rng.randint(9, 20), "bold": rng.random() < 0.5, "align": align}
        layer.text(rng.choice(WORDS), pixels(), pixels(), 999, fill=fill, **looks)
    return layer


@pytest.mark.parametrize("seed", range(12))
def test_boxes_and_text_come_out_as_vega_draws_them(seed):
    rng = random.Random(seed)
    marks = [(None, dots, None), (None, None), (dots, dots)][seed % 3]
    chart = compose(*(scatter(rng, f"l{index}", each) for index, each in enumerate(marks)))
    assert to_svg(chart, "t", "d") == to_svg(chart.copy(), "t", "d")


def test_a_chart_that_was_changed_is_drawn_as_it_now_is():
    layer = Layer("a")
    layer.text("old", 5, 5, 99)
    resized, reworded = compose(layer), compose(layer)
    resized.width = 300
    reworded.datasets["a_texts"] = [{**layer.texts[0], "text": "new"}]
    assert 'width="300"' in to_svg(resized, "t") and ">new<" in to_svg(reworded, "t")
    assert 'width="1280"' in to_svg(compose(layer), "t")


def folding(state):
    header = Layer("g", when={"g": "open"}, sets={"g": "closed"}, label='Close "<g>"')
    body = Layer("g", dots, [{"x": 1, "y": 50}], when={"g": "open"})
    below = Layer("below", shifts=[("g", "closed", -30), ("h", "on", 4)])
    header.text("header", 5, 15, 99)
    below.text("below", 5, 95, 99)
    return compose(header, body, below, state={"g": state, "h": "on"})


def test_the_svg_holds_every_state_and_shows_the_first():
    root = ElementTree.fromstring(svg := to_svg(folding("closed"), "t"))
    header, body, below = root.findall(f"{SVG}g/{SVG}g[@data-when]") + root.findall(
        ".//*[@data-shifts]"
    )
    assert json.loads(root.get("data-state")) == {"g": "closed", "h": "on"}
    assert (header.get("display"), header.get("data-label")) == ("none", 'Close "<g>"')
    assert body.get("display") == "none" and len(body.findall(f".//{SVG}circle")) == 1
    assert (below.get("display"), below.get("transform")) == (None, "translate(0,-26)")
    assert "script" not in svg


def test_altair_and_a_png_show_the_first_state():
    still = ElementTree.fromstring(to_svg(folding("closed").copy(), "t"))
    texts = [(text.text, text.get("transform")) for text in still.iter(f"{SVG}text")]
    assert texts == [("below", "translate(5,74)")]
    assert to_bytes(folding("closed"), "png", "t") != to_bytes(folding("open"), "png", "t")


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        (Layer("a", when={"other": "x"}), "'other', which has no first value"),
        (Layer("a", shifts=[("g", 1, 5)]), "must be printable text"),
        (Layer("a", sets={"g": "x"}), "give it a `label`"),
    ],
)
def test_a_mistake_in_the_rules_is_named(layer, message):
    with pytest.raises(UserError, match=message):
        compose(layer, state={"g": "open"})


def test_a_saved_page_reacts_offline(browser, tmp_path):
    (path := tmp_path / "chart.html").write_bytes(to_bytes(folding("open"), "html", "t"))
    with browser.new_page(offline=True, viewport={"width": 1400, "height": 600}) as page:
        page.goto(path.as_uri())
        before = page.get_by_text("below").bounding_box()["y"]
        page.get_by_role("button", name='Close "<g>"').click()
        assert page.get_by_text("below").bounding_box()["y"] == pytest.approx(before - 30)
        assert not page.locator("circle").is_visible()
