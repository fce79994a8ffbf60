"""Register the displays that ship with explainlab, in the order in which they are listed."""

from explainlab.displays import baselines, force, sentence, table, tornado, waterfall
from explainlab.displays.registry import register

_FORMS = (waterfall.DISPLAY, force.DISPLAY, table.DISPLAY, sentence.DISPLAY)
for _display in (*tornado.DISPLAYS, *_FORMS, *baselines.DISPLAYS):
    register(_display)
