"""The patient's own curve along each finding, coloured by whether it lies above or below today."""

from collections.abc import Iterator

from explainlab.charts import theme
from explainlab.displays.figure import Figure
from explainlab.displays.marks import Key
from explainlab.displays.profiles import outputs
from explainlab.displays.profiles.panes import open_panes
from explainlab.displays.profiles.track import tracks


def lead(figure: Figure) -> str:
    return figure.frame.say("ceteris_paribus_lead", output=outputs.name(figure))


def paint(figure: Figure) -> None:
    say, ink, case = figure.frame.say, figure.colours.ink, figure.case
    now = case.probability if outputs.is_risk(figure) else case.output
    keys = [
        Key(say("ceteris_paribus_higher"), ink("raises"), "box"),
        Key(say("ceteris_paribus_lower"), ink("lowers"), "box"),
        Key(say("profile_threshold"), theme.MUTED, "dashed"),
    ]
    for pane in open_panes(figure, outputs.ruler(figure, figure.table.facts["span"]), keys):
        points = pane.points(pane.track.rows)
        pane.plot.rule(y=outputs.threshold(figure), colour=theme.MUTED, dashed=True)
        pane.against(points, now)
        if pane.track.named:
            for x, y in points:
                pane.number(outputs.printed(figure, y), x, y, now)
        if pane.track.own is not None:
            pane.plot.marker(pane.track.own, now)


def describe(figure: Figure) -> Iterator[str]:
    for track in tracks(figure):
        yield outputs.spoken(figure, track, outputs.told(figure, track, track.rows))
