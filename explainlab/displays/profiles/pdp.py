"""Partial dependence on one finding, in front of single patients' curves."""

from collections.abc import Iterator

from explainlab.charts import theme
from explainlab.displays.figure import Figure
from explainlab.displays.marks import Key
from explainlab.displays.profiles import outputs, pdp_map
from explainlab.displays.profiles.panes import open_panes
from explainlab.displays.profiles.track import grouped, tracks


def lead(figure: Figure) -> str:
    word, count = "pdp_pair_lead" if _of_two(figure) else "pdp_lead", figure.table.facts["patients"]
    return figure.frame.say(word, output=outputs.name(figure), count=str(count))


def paint(figure: Figure) -> None:
    if _of_two(figure):
        pdp_map.paint(figure)
        return
    say = figure.frame.say
    average, *singles = grouped(figure.table.rows, "curve").values()
    keys = [Key(say("pdp_average"))]
    if singles:
        keys.append(Key(say("pdp_individuals", count=str(len(singles))), theme.RULE, "thin"))
    (pane,) = open_panes(figure, outputs.ruler(figure), keys)
    for rows in singles:
        pane.plot.line(pane.points(rows), theme.RULE, 1, opacity=0.45)
    pane.curve(pane.points(average), theme.WHITE, 6)
    pane.curve(pane.points(average), theme.INK, 3.5)
    pane.mark_value()


def describe(figure: Figure) -> Iterator[str]:
    if _of_two(figure):
        yield from pdp_map.describe(figure)
        return
    (track,) = tracks(figure)
    average, *singles = grouped(track.rows, "curve").values()
    yield outputs.spoken(figure, track, outputs.told(figure, track, average))
    if changes := [rows[-1]["output"] - rows[0]["output"] for rows in singles]:
        rises, falls = sum(c > 0 for c in changes), sum(c < 0 for c in changes)
        yield figure.frame.say(
            "pdp_spread", rises=str(rises), falls=str(falls), count=str(len(changes))
        )


def _of_two(figure: Figure) -> bool:
    return len(figure.table.facts["features"]) == 2
