"""What all stimuli of a study share: the axis, the layout and the words."""

import math
from collections.abc import Iterable, Mapping, Sequence
from heapq import nlargest

from pydantic import BaseModel

from explainlab.displays.additive.steps import joined
from explainlab.displays.rounding import AXIS_UNITS, DECIMALS
from explainlab.displays.rows import DIRECTIONS, groups_in_use
from explainlab.displays.words import WORDS, complete
from explainlab.errors import UserError
from explainlab.explain.result import Contribution, Explanation, Scale
from explainlab.placeholders import fill

WIDTH, HEIGHT = 1280, 520
MARGIN = 2
PAD = 12
COLUMN_GAP = 18
PANEL_GAP = 16
BANNER_HEIGHT = 42
SMALL = 13
"""The smallest font size."""

ROWS_TOP, ROWS_BOTTOM = 115, 490
HEADER_HEIGHT, HEADER_GAP = 24, 5
MIN_ROW_HEIGHT, MAX_ROW_HEIGHT = 17, 32
MIN_HALF = 230
MAX_TABLE, SELECTED = 22, 16
"""The table lists every finding up to the first number, and beyond it a selection of the second."""
MAX_TOP = 20
AUTO_TOP, AUTO_ROW_HEIGHTS = 10, (19, 26)
MAX_COLUMNS = (250, 130, 140)
"""The table's widths once text has to be shortened."""
SYMBOLS = {"raises": "▲ ", "lowers": "▼ ", "neutral": ""}


class Frame(BaseModel, frozen=True, extra="forbid"):
    """Sizes are in pixels."""

    scale: Scale
    limit: float
    """The axis runs from −limit to +limit, in percentage points or log-odds."""
    tick: float
    font_size: int
    row_height: int
    columns: tuple[int, int, int]
    """The widths of the table's labels, values and typical values."""
    gutter: int
    """The width kept for subgroup names, left of the bars."""
    words: dict[str, str]
    travel: float = 0
    """How far from the average a running total of contributions can get, in the axis's units."""
    top: int | None = None
    """How many findings get a row of their own, if not all fit."""
    selection: tuple[str, ...] = ()
    """The features that the table lists, if not all fit."""
    label_width: int = 0
    """Of the widest label with its value."""
    shortens: bool = False
    """Whether some text is too long to be shown whole."""

    @property
    def table_right(self) -> int:
        return MARGIN + sum(self.columns) + 2 * (PAD + COLUMN_GAP)

    @property
    def left(self) -> int:
        """Where the prediction and the explanation begin."""
        return self.table_right + PANEL_GAP

    @property
    def half(self) -> int:
        """The room on each side of the zero line."""
        return (WIDTH - MARGIN - self.left - self.gutter) // 2

    def say(self, key: str, **values: str) -> str:
        # A stored frame may be older than the word.
        return fill(self.words[key] if key in self.words else WORDS[key], **values)

    def finding(self, finding: Contribution) -> str:
        if not finding.text:
            return finding.label
        return self.say("finding", label=finding.label, value=finding.text)

    def tabled(self, case: Explanation) -> Sequence[Contribution]:
        """The findings in the table of values, in the codebook's order."""
        chosen = set(self.selection)
        return [f for f in case.contributions if not chosen or f.feature in chosen]

    def signed(self, value: float, spec: str) -> str:
        """With a plus or a real minus sign, and neither on zero."""
        sign = "+" if value > 0 else "−" if value < 0 else ""
        return sign + format(abs(value), spec).replace(".", self.words["decimal_mark"])

    def number(self, steps: int) -> str:
        """A printed contribution."""
        decimals = DECIMALS[self.scale]
        return self.signed(steps / 10**decimals, f".{decimals}f")

    def percent(self, steps: int) -> str:
        """A printed risk, from tenths of a per cent."""
        return self.say("percent", number=self.signed(steps / 10, ".1f").removeprefix("+"))


def frame_for(explanations: Iterable[Explanation], words: Mapping[str, str] | None = None) -> Frame:
    """The frame in which every one of these cases fits, in every grouping."""
    cases, said = list(explanations), complete(words or {})
    least = Frame(
        scale=_scale(cases),
        limit=0,
        tick=0,
        font_size=14,
        row_height=MAX_ROW_HEIGHT,
        columns=(0, 0, 0),
        gutter=_widest([SYMBOLS[d] + said[d] for d in DIRECTIONS], SMALL, bold=True) + PAD,
        words=said,
    )
    return fitted(least, cases)


def fitted(frame: Frame, explanations: Iterable[Explanation]) -> Frame:
    """`frame` itself if these cases fit it, and otherwise the nearest frame that they do fit."""
    cases = list(explanations)
    new = _with_text(_with_axis(_with_rows(frame, cases), cases), cases)
    return frame if new == frame else new


def round_axis(largest: float) -> tuple[float, float]:
    """The tightest round limit with at most five ticks on each side, and the tick."""
    largest = max(largest, 0.1)
    power = 10.0 ** math.floor(math.log10(largest / 5))
    tick = next(step * power for step in (1, 2, 5, 10) if largest <= 5 * step * power)
    return round(math.ceil(largest / tick) * tick, 9), round(tick, 9)


def pitch(rows: int, headers: int, others: bool = False, reserved: int = 0) -> int:
    """The greatest height that rows can have under these headers, above a row for all others."""
    room = ROWS_BOTTOM - ROWS_TOP - reserved - headers * (HEADER_HEIGHT + HEADER_GAP)
    return (room - HEADER_GAP * (others + (not headers))) // (rows + others)


def most_headers(rows: int, groups: int) -> int:
    """The headers that any grouping of this many rows can need."""
    return max(min(groups, rows), len(DIRECTIONS))


def _scale(cases: Sequence[Explanation]) -> Scale:
    if len({case.scale for case in cases}) != 1:
        raise UserError("Displays need at least one explained case, and all cases on one scale.")
    return cases[0].scale


def _with_rows(frame: Frame, cases: Sequence[Explanation]) -> Frame:
    count = max([1, *(len(case.contributions) for case in cases)])
    groups = max([1, *(len(groups_in_use(case)) for case in cases)])
    top, height = frame.top, pitch(count, most_headers(count, groups))
    if top or height < MIN_ROW_HEIGHT:
        least, most = AUTO_ROW_HEIGHTS
        for top in range(frame.top or min(AUTO_TOP, count - 2), 0, -1):
            if (height := min(pitch(top, most_headers(top, groups), others=True), most)) >= least:
                break
    selection = frame.selection or (_most_used(cases) if count > MAX_TABLE else ())
    return frame.model_copy(
        update={"top": top, "row_height": min(height, frame.row_height), "selection": selection}
    )


def _most_used(cases: Sequence[Explanation]) -> tuple[str, ...]:
    """By the whole cohort's contributions, so that the table tells nothing of one prediction."""
    weights: dict[str, float] = {}
    for case in cases:
        for finding in case.contributions:
            weights[finding.feature] = weights.get(finding.feature, 0) + abs(finding.contribution)
    return tuple(nlargest(SELECTED, weights, key=weights.__getitem__))


def _with_axis(frame: Frame, cases: Sequence[Explanation]) -> Frame:
    scale = _scale(cases)
    if scale != frame.scale:
        frame = frame.model_copy(update={"scale": scale, "limit": 0, "travel": 0})
    longest = travel = 0.0
    for case in map(joined, cases):
        values = sorted((f.contribution for f in case.contributions if f.contribution), key=abs)
        largest = abs(values[-1]) if values else 0
        # The sum of all others gets room too, unless it would dwarf every finding.
        others = abs(sum(values[: -frame.top])) if frame.top else 0
        longest = max(longest, largest, min(others, 2 * largest))
        # Small findings cancel out within the sum of all others, where no display can part them.
        parts = [sum(values[:-MAX_TOP]), *values[-MAX_TOP:]]
        travel = max(travel, (sum(map(abs, parts)) + abs(sum(parts))) / 2)
    longest, travel = longest * AXIS_UNITS[scale], max(travel * AXIS_UNITS[scale], 0.1)
    update = {"travel": max(frame.travel, round(travel, 6))}
    if not frame.limit or longest > frame.limit:
        update["limit"], update["tick"] = round_axis(longest)
    return frame.model_copy(update=update)


def _with_text(frame: Frame, cases: Sequence[Explanation]) -> Frame:
    """The larger font if it fits, then the smaller one, and last of all shortened text."""
    if frame.shortens:
        return frame
    tabled = [finding for case in cases for finding in frame.tabled(case)]
    pairs = {(f.label, f.text) for case in cases for f in _with_own_row(case, frame)}
    names = [frame.say("finding", label=label, value=text) for label, text in pairs]
    for size in (frame.font_size, SMALL) if frame.row_height > MIN_ROW_HEIGHT else (SMALL,):
        columns, width = _columns(tabled, frame.words, size), _widest(names, size)
        if size == frame.font_size:
            columns = tuple(map(max, columns, frame.columns))
            width = max(width, frame.label_width)
        tried = frame.model_copy(
            update={"font_size": size, "columns": columns, "label_width": width}
        )
        if tried.half >= max(width + PAD, MIN_HALF):
            return tried
    heads = _columns([], frame.words, SMALL)
    columns = tuple(map(max, heads, map(min, columns, MAX_COLUMNS)))
    tried = tried.model_copy(update={"columns": columns, "shortens": True})
    if tried.half < MIN_HALF:
        raise UserError(
            "The display words that head the table and the subgroups are too long. Shorten "
            "'table', 'value', 'typical', 'raises', 'lowers' or 'neutral'."
        )
    return tried


def _with_own_row(case: Explanation, frame: Frame) -> Sequence[Contribution]:
    if frame.top is None:
        return case.contributions
    return nlargest(frame.top, case.contributions, key=lambda finding: abs(finding.contribution))


def _columns(
    findings: Sequence[Contribution], words: Mapping[str, str], size: int
) -> tuple[int, ...]:
    return (
        max(_widest((f.label for f in findings), size), _widest([words["table"]], 16, bold=True)),
        _widest([words["value"], *(f.text for f in findings)], size, bold=True),
        _widest([words["typical"], *(f.typical for f in findings)], SMALL),
    )


def _widest(texts: Iterable[str], size: int, bold: bool = False) -> int:
    # Imported late, so that reading a stored frame does not load Altair.
    from explainlab.charts.placed import text_width

    return math.ceil(max((text_width(text, size, bold) for text in set(texts)), default=0))
