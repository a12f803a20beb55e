"""Draws plots as SVG or PNG."""

import contextlib
import io
import math
import warnings
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from game.lab.results import Contours, Curve, Plot
from game.lab.tables import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.cm import ScalarMappable
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which differ to colour-blind readers too.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_SIZE = 4.4, 3.1  # inches
_TITLE_HEIGHT = 0.8  # inches


def svg_of(plots: Sequence[Plot]) -> str:
    """Side by side in one picture. Text stays text."""
    drawn = io.StringIO()
    with _figure(plots, len(plots)) as figure:
        unsigned = dict.fromkeys(("Date", "Creator", "Format", "Type"))
        figure.savefig(drawn, format="svg", metadata=unsigned)
    return drawn.getvalue()[drawn.getvalue().index("<svg") :]


def png_of(plots: Sequence[Plot], title: str, columns: int) -> bytes:
    drawn = io.BytesIO()
    with _figure(plots, columns) as figure:
        figure.suptitle(title, fontsize=13, weight="bold", parse_math=False)
        figure.set_figheight(figure.get_figheight() + _TITLE_HEIGHT)
        figure.savefig(drawn, format="png", dpi=100)
    return drawn.getvalue()


@contextlib.contextmanager
def _figure(plots: Sequence[Plot], columns: int) -> Iterator["Figure"]:
    """Save it inside the block, where the style applies."""
    import matplotlib  # here, as it takes half a second
    from matplotlib.figure import Figure

    rows = math.ceil(len(plots) / columns)
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the viewer's fonts draw the text
        matplotlib.rcdefaults()
        matplotlib.rcParams["svg.fonttype"], matplotlib.rcParams["svg.hashsalt"] = "none", "skidpad"
        matplotlib.rcParams["font.size"] = 9
        width = _SIZE[0] * (3 if columns == 1 and plots[0].is_wide else columns)
        figure = Figure((width, _SIZE[1] * rows), layout="constrained")
        for index, plot in enumerate(plots):
            _draw(figure.add_subplot(rows, columns, index + 1), plot)
        yield figure


def _draw(axes: "Axes", plot: Plot) -> None:
    named, width = [], 0.8 if plot.is_wide else 1.4
    if plot.contours:
        _fill(axes, plot.contours, plot.shade_label)
    for curve in plot.curves:
        if curve.shade is not None:
            _shade(axes, curve, plot.shade_label)
            continue
        colour = PALETTE[curve.colour % len(PALETTE)]
        (line,) = axes.plot(curve.x, curve.y, curve.style, color=colour, lw=width, ms=3.5)
        named += [(line, printable(curve.label)[:40])] * bool(curve.label)
    if plot.logarithmic:
        axes.loglog()
    else:
        axes.ticklabel_format(useOffset=False)
        axes.locator_params(axis="x", nbins=4 if plot.contours else 6)
    if plot.y_range:
        axes.set_ylim(plot.y_range)
    if plot.is_map:
        axes.set_aspect("equal", "datalim")
    axes.set_title(printable(plot.title), loc="left", weight="bold", parse_math=False)
    axes.set_xlabel(plot.x_label, parse_math=False)
    axes.set_ylabel(plot.y_label, parse_math=False)
    axes.grid(color="#e4e4e4")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    if named:
        legend = axes.legend(*zip(*named, strict=True), fontsize=8, edgecolor="none")
        for text in legend.get_texts():
            text.set_parse_math(False)


def _fill(axes: "Axes", contours: Contours, label: str) -> None:
    values = np.ma.masked_invalid(contours.values)
    _colour_bar(axes, axes.contourf(contours.x, contours.y, values, levels=10), label)


def _shade(axes: "Axes", curve: Curve, label: str) -> None:
    from matplotlib.collections import LineCollection

    points = np.column_stack([curve.x, curve.y])
    segments = list(np.stack([points[:-1], points[1:]], axis=1))
    lines = LineCollection(segments, array=curve.shade, lw=2.5, capstyle="round")
    axes.add_collection(lines)
    axes.autoscale_view()
    _colour_bar(axes, lines, label)


def _colour_bar(axes: "Axes", shaded: "ScalarMappable", label: str) -> None:
    axes.figure.colorbar(shaded, ax=axes).set_label(label, parse_math=False)
