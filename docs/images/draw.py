"""Redraw the pictures of the displays: `python docs/images/draw.py` (needs Pillow)."""

import io
from pathlib import Path

import vl_convert
from PIL import Image

from explainlab.charts import theme
from explainlab.charts.fonts import FONT_DIR
from explainlab.data.datasets import load_dataset
from explainlab.displays.frame import HEIGHT, WIDTH, frame_for
from explainlab.displays.stimulus import render
from explainlab.displays.tornado import PRESETS
from explainlab.explain.shapley import explain_cases
from explainlab.models.settings import ModelSettings
from explainlab.models.training import train

ROW = 10
GAP, CAPTION = 16, 38
GROUPED = {"group_by": ["assessment"]}


def save(file, case, variants, panel):
    """Four displays, each `panel` pixels wide."""
    # The table is cropped away. Widening it first narrows the rest, which keeps that legible.
    frame = frame_for([case])
    labels, *others = frame.columns
    frame = frame.model_copy(update={"columns": (labels + WIDTH - panel - frame.left, *others)})
    parts = []
    for index, (name, options) in enumerate(variants.items()):
        x, y = GAP + index % 2 * (panel + GAP), index // 2 * (HEIGHT + CAPTION + 8) + CAPTION
        svg = render(name, case, frame, options).svg
        parts.append(
            f'<text x="{x}" y="{y - 8}" font-size="22" font-weight="700">{name}</text>'
            f'<svg x="{x}" y="{y}" width="{panel}" height="{HEIGHT}" '
            f'viewBox="{frame.left} 0 {panel} {HEIGHT}">{svg}</svg>'
        )
    width, height = 2 * panel + 3 * GAP, 2 * (HEIGHT + CAPTION) + 8 + GAP
    sheet = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'font-family="{theme.FONT}"><rect width="100%" height="100%" fill="white"/>'
        f"{''.join(parts)}</svg>"
    )
    png = vl_convert.svg_to_png(sheet, scale=1800 / width)
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        Path(__file__).with_name(file), optimize=True
    )


vl_convert.register_font_directory(str(FONT_DIR))
dataset = load_dataset()
cases = explain_cases(dataset, train(dataset, ModelSettings(), seed=1))
patient = next(case for case in cases if case.case == ROW)
save("displays.png", patient, {name: {} for name in PRESETS}, 676)
forms = {"waterfall": GROUPED, "force": {}, "table": GROUPED, "sentence": GROUPED}
save("forms.png", patient, forms, 800)
