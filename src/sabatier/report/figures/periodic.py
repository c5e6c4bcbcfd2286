"""The periodic table, coloured by effect."""

import pandas as pd
import periodictable
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.patches import Rectangle

from sabatier.report.style import DIVERGING, GREY, INK, MUTED, WIDE, to_svg
from sabatier.report.words import percent, points

NUMBERS = {element.symbol: element.number for element in periodictable.elements if element.number}
_NOBLE_GASES = (0, 2, 10, 18, 36, 54, 86, 118)
_GROUPS = 18
_SIDE = 0.93
_UNTESTED = "#f4f6f8"
_DARK_BEYOND = 0.7


def place(number: int) -> tuple[int, int, bool]:
    """An element's group and period, and whether it is in a row of its own below the table."""
    period = next(period for period, last in enumerate(_NOBLE_GASES) if number <= last)
    from_left, from_right = number - _NOBLE_GASES[period - 1], _NOBLE_GASES[period] - number
    if period >= 6 and 3 <= from_left <= 17:
        return from_left, period, True
    return from_left if from_left <= 2 and from_right else _GROUPS - from_right, period, False


def periodic_table(effects: pd.DataFrame, largest: float) -> str:
    """`effects` holds rows of a model's effects; `largest` is the one with the full colour."""
    cells = _cells([place(NUMBERS[symbol]) for symbol in effects["member"]])
    top, bottom = (pick(row for _, row in cells.values()) for pick in (min, max))

    def draw(axes: Axes) -> None:
        axes.set(xlim=(0.95, _GROUPS + 1), ylim=(bottom + 1, top - 0.05), aspect="equal")
        axes.set_axis_off()
        tested = set(effects["member"])
        others = {symbol: cell for symbol, cell in cells.items() if symbol not in tested}
        squares = [Rectangle(cell, _SIDE, _SIDE) for cell in others.values()]
        axes.add_collection(PatchCollection(squares, facecolor=_UNTESTED, linewidth=0))
        for symbol, (x, y) in others.items():
            _write(axes, x + _SIDE / 2, y + _SIDE / 2, symbol, size=8.5, color=GREY)
        for row in effects.to_dict("records"):
            texts = (
                row["member"],
                str(row["count"]),
                percent(row["stability"]),
                points(row["signed"]),
            )
            _cell(axes, *cells[row["member"]], texts, row["signed"] / largest, row["borne_out"])
        _key(axes, largest)

    return to_svg(draw, WIDE, WIDE * (bottom + 1.1 - top) / _GROUPS)


def _cells(wanted: list[tuple[int, int, bool]]) -> dict[str, tuple[float, float]]:
    """Periods 2 to 6, and any other row that holds a wanted element."""
    rows = sorted({(False, p) for p in range(2, 7)} | {(apart, p) for _, p, apart in wanted})
    first = rows[0][1]
    heights = {row: first + index + 0.2 * row[0] for index, row in enumerate(rows)}
    places = {symbol: place(number) for symbol, number in NUMBERS.items()}
    return {
        symbol: (group, heights[apart, period])
        for symbol, (group, period, apart) in places.items()
        if (apart, period) in heights
    }


def _cell(
    axes: Axes, x: float, y: float, texts: tuple[str, str, str, str], shade: float, firm: bool
) -> None:
    symbol, count, stability, effect = texts
    edge, width = (INK, 1.4) if firm else (GREY, 0.4)
    fill = DIVERGING((shade + 1) / 2)
    axes.add_artist(Rectangle((x, y), _SIDE, _SIDE, fc=fill, ec=edge, lw=width, in_layout=False))
    colour = "white" if abs(shade) > _DARK_BEYOND else INK
    _write(axes, x + 0.06, y + 0.15, count, size=5.8, color=colour, ha="left")
    _write(axes, x + _SIDE - 0.05, y + 0.15, stability, size=5.8, color=colour, ha="right")
    _write(axes, x + _SIDE / 2, y + 0.46, symbol, size=11, color=colour, weight="bold")
    _write(axes, x + _SIDE / 2, y + 0.77, effect, size=7.5, color=colour)


def _key(axes: Axes, largest: float) -> None:
    """In the gap above the transition metals."""
    x, y = 4.7, 2.45
    _cell(axes, x, y, ("X", "n", "%", "±"), 0, firm=False)
    _write(axes, x - 0.1, y + 0.15, "catalysts", size=7.5, color=MUTED, ha="right")
    _write(axes, x + _SIDE + 0.1, y + 0.15, "stability", size=7.5, color=MUTED, ha="left")
    _write(axes, x + _SIDE + 0.1, y + 0.77, "effect, in points", size=7.5, color=MUTED, ha="left")
    left, step, steps = 8.6, 0.4, 9
    for index in range(steps):
        fill = DIVERGING(index / (steps - 1))
        axes.add_artist(Rectangle((left + index * step, y + 0.2), step, 0.3, fc=fill, lw=0))
    right = left + steps * step
    _write(axes, left, y + 0.77, f"{points(-largest)} hurts", size=7.5, color=MUTED, ha="left")
    _write(axes, right, y + 0.77, f"helps {points(largest)}", size=7.5, color=MUTED, ha="right")


def _write(axes: Axes, x: float, y: float, text: str, **style: object) -> None:
    axes.text(x, y, text).set(**{"ha": "center", "va": "center", "in_layout": False, **style})
