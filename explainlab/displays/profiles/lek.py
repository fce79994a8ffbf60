"""Lek's profiles: a curve for each made-up patient."""

from collections.abc import Iterator

from explainlab.charts import theme
from explainlab.displays import marks
from explainlab.displays.figure import Figure
from explainlab.displays.marks import Key
from explainlab.displays.profiles import outputs
from explainlab.displays.profiles.panes import open_panes
from explainlab.displays.profiles.track import grouped, tracks

CURVE = ("quantile", "levels")
# Neither end is the colour of raising or of lowering: a high value need not raise the risk.
LOW, MIDDLE, HIGH = "#c9b41c", "#21918c", "#440154"
COLOURS = theme.PALETTE[:6]


def lead(figure: Figure) -> str:
    say, output = figure.frame.say, outputs.name(figure)
    if by := figure.table.facts["by"]:
        return say("lek_lead_by", output=output, findings=", ".join(by))
    return say("lek_lead", output=output)


def caveat(figure: Figure) -> str:
    say, facts = figure.frame.say, figure.table.facts
    if not facts["by"]:
        return say("lek_caveat" if facts["categories"] else "lek_caveat_measured")
    held = (_held(figure, share).lower() for (share,) in grouped(figure.table.rows, "quantile"))
    word = "lek_caveat_by" if facts["categories"] else "lek_caveat_by_measured"
    return say(word, held=", ".join(held))


def paint(figure: Figure) -> None:
    keys = _keys(figure)
    for pane in open_panes(figure, outputs.ruler(figure), keys):
        for key, rows in zip(keys, grouped(pane.track.rows, *CURVE).values(), strict=True):
            pane.curve(pane.points(rows), key.colour, 2, dashed=key.mark == "dashed")
        pane.mark_value()


def describe(figure: Figure) -> Iterator[str]:
    keys = _keys(figure)
    for track in tracks(figure):
        yield figure.frame.finding(track.finding) + "."
        for key, rows in zip(keys, grouped(track.rows, *CURVE).values(), strict=True):
            yield f"- {key.text}: {outputs.told(figure, track, rows)}."


def _keys(figure: Figure) -> list[Key]:
    curves, keys = list(grouped(figure.table.rows, *CURVE)), []
    several = len({share for share, _ in curves}) > 1
    for index, (share, levels) in enumerate(curves):
        held = _held(figure, share)
        if levels:
            turn, place = divmod(index, len(COLOURS))
            text = f"{levels}, {held.lower()}" if several else levels
            keys.append(Key(text, COLOURS[place], "dashed" if turn else "line"))
        else:
            keys.append(
                Key(held, marks.mix(MIDDLE, HIGH if share > 0.5 else LOW, abs(2 * share - 1)))
            )
    return keys


def _held(figure: Figure, share: float) -> str:
    frame = figure.frame
    if word := {0: "lek_least", 0.5: "lek_median", 1: "lek_greatest"}.get(share):
        return frame.say(word)
    return frame.say("lek_centile", number=frame.signed(100 * share, "g").removeprefix("+"))
