"""Colours and type. Text colours meet WCAG AA on white and on every tint here."""

from typing import Any, Literal, NamedTuple

from explainlab.charts.fonts import FONT_FAMILY

FONT = f"{FONT_FAMILY}, sans-serif"

INK = "#1b2430"
MUTED = "#505b69"
RULE = "#7b8694"
GRID = "#dde2e8"
BAND = "#e6eaf0"
PANEL = "#f5f7fa"
WHITE = "#ffffff"

# Orange against blue stays distinct in all three kinds of colour blindness.
RAISES = "#b04408"
LOWERS = "#1a64a3"
RAISES_TINT = "#fdf3ec"
LOWERS_TINT = "#eef5fb"


class Palette(NamedTuple):
    """The colours of the two directions, and the pale grounds behind them."""

    raises: str
    lowers: str
    raises_tint: str
    lowers_tint: str


PaletteName = Literal["orange-blue", "red-blue", "purple-green", "red-green", "grey"]
PALETTES: dict[PaletteName, Palette] = {
    "orange-blue": Palette(RAISES, LOWERS, RAISES_TINT, LOWERS_TINT),
    "red-blue": Palette("#be1440", LOWERS, "#fdf0f3", LOWERS_TINT),
    "purple-green": Palette("#762a83", "#1b7033", "#f8f1fa", "#eff8f0"),
    # Common in hospitals, and hard to tell apart for many: there to be tested, not recommended.
    "red-green": Palette("#b92420", "#26702b", "#fdf1f0", "#eff8f0"),
    "grey": Palette("#1a1a1a", "#666666", "#eeeeee", "#f8f8f8"),
}

# Okabe and Ito's colour-blind-safe set, darkest first, with grey for its faint yellow.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#7b8694")


def config() -> dict[str, Any]:
    """The Vega-Lite configuration under every chart. A chart's own settings win."""
    guide = {
        "labelFontSize": 13,
        "labelColor": MUTED,
        "labelLimit": 0,
        "titleFontSize": 13,
        "titleColor": INK,
        "titleFontWeight": "normal",
    }
    return {
        "font": FONT,
        "background": WHITE,
        "view": {"stroke": None},
        "mark": {"color": PALETTE[0]},
        "text": {"color": INK, "fontSize": 13},
        "title": {"color": INK, "fontSize": 15, "anchor": "start", "subtitleFontSize": 13},
        "axis": {**guide, "domainColor": RULE, "tickColor": RULE, "gridColor": GRID},
        "legend": {**guide, "titleLimit": 0},
        "header": guide,
        "range": {"category": list(PALETTE)},
    }
