"""Draws a table's ratios as an SVG bar chart with a logarithmic axis."""

from __future__ import annotations

from html import escape
from math import ceil, floor, log2

from table import Table, ratio

WIDTH, LEFT, RIGHT, TOP, ROW = 760, 190, 60, 70, 16
AHEAD, BEHIND, GRID = "#2a6fb0", "#c8502d", "#d8d8d8"


def text(x: float, y: float, words: str, anchor: str = "start", weight: str = "normal") -> str:
    style = f'text-anchor="{anchor}" font-weight="{weight}"'
    return f'<text x="{x:.1f}" y="{y}" {style}>{escape(words)}</text>'


def draw(table: Table) -> str:
    bars = sorted(((ratio(times), name) for name, times in table.cases.items()), reverse=True)
    exponents = [log2(value) for value, _ in bars if value]
    low, high = floor(min([0, *exponents])), ceil(max([1, *exponents]))
    bottom = TOP + ROW * len(bars)

    def place(value: float) -> float:
        return LEFT + (log2(value) - low) / (high - low) * (WIDTH - LEFT - RIGHT)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 12}"'
        f' width="{WIDTH}" font-family="sans-serif" font-size="11">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(12, 20, table.title, weight="bold"),
        text(12, 36, table.machine),
    ]
    for tick in (2.0**exponent for exponent in range(low, high + 1)):
        colour = "black" if tick == 1 else GRID
        parts.append(f'<path d="M{place(tick):.1f} {TOP - 4}V{bottom}" stroke="{colour}"/>')
        parts.append(text(place(tick), TOP - 9, f"{tick:g}x", "middle"))
    for row, (value, name) in enumerate(bars):
        y = TOP + ROW * row
        start, end = sorted([place(1), place(value or 1)])
        parts += [
            text(LEFT - 8, y + 11, name, "end"),
            f'<rect x="{start:.1f}" y="{y + 2}" width="{end - start:.1f}" height="{ROW - 4}"'
            f' fill="{AHEAD if value >= 1 else BEHIND}"/>',
            text(end + 4, y + 11, f"{value:.2f}" if value else "failed"),
        ]
    return "\n".join([*parts, "</svg>", ""])
