# SPDX-License-Identifier: GPL-2.0
"""Draws the results of comparisons as an SVG bar chart, with stock's count as 100%."""

from collections.abc import Sequence
from xml.etree import ElementTree

from lab.bench.rows import NEGLIGIBLE, Row

# The label of each bar, by load and metric.
BARS = {"tail": {"instructions": "switch tail: instructions"},
        "pipe": {"instructions": "hand-over: instructions", "calls": "calls",
                 "barriers": "barriers"},
        "frames": {"indirect_calls": "frame: indirect calls"}}
TITLE = "Kernel work, patched (blue) against stock (grey). Counts under QEMU, not times."
WIDTH, BARS_LEFT, STOCK_WIDTH, LONGEST_BAR, ROW_HEIGHT = 900, 390, 300, 330, 19
BOLD = {"font-weight": "bold"}


def draw(rows: Sequence[Row]) -> str:
    def text(x: int, words: str, style: dict[str, str]) -> None:
        ElementTree.SubElement(svg, "text", {"x": str(x), "y": str(y), **style}).text = words

    def bar(width: float, colour: str) -> None:
        ElementTree.SubElement(svg, "rect", x=str(BARS_LEFT), y=str(y - 12), width=f"{width:.1f}",
                               height="14", fill=colour)

    svg = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg", width=str(WIDTH))
    ElementTree.SubElement(svg, "rect", width="100%", height="100%", fill="white")
    y, titled = 20, None
    text(10, TITLE, BOLD)
    for row in rows:
        for metric, label in BARS.get(row.load, {}).items():
            stock, patched = row.counts[metric]
            if stock < NEGLIGIBLE:
                continue
            y += ROW_HEIGHT
            if row.comparison != titled:
                y, titled = y + 8, row.comparison
                option = "" if titled.mode == "default" else f", ibpb={titled.mode}"
                text(10, titled.set + option, BOLD)
            text(BARS_LEFT - 8, label, {"text-anchor": "end"})
            bar(STOCK_WIDTH, "#d9d9d9")
            bar(min(STOCK_WIDTH * patched / stock, LONGEST_BAR), "#2b6cb0")
            form = ".0f" if stock >= 1000 else ".1f"
            text(BARS_LEFT + LONGEST_BAR + 6,
                 f"{patched:{form}} of {stock:{form}} ({patched / stock:.1%})", {})
    svg.attrib |= {"height": str(y + 14), "font-family": "sans-serif", "font-size": "13"}
    ElementTree.indent(svg, space="")
    return ElementTree.tostring(svg, "unicode") + "\n"
