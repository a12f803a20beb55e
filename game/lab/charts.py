"""Draws plots as SVG."""

import io
import warnings
from collections.abc import Sequence

from game.lab.results import Plot
from game.lab.tables import printable

# Okabe and Ito's colours, which differ to colour-blind readers too.
_PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_SIZE = 4.4, 3.1  # inches


def svg_of(plots: Sequence[Plot]) -> str:
    """Side by side in one picture. Text stays text."""
    import matplotlib  # here, as it takes half a second
    from matplotlib.figure import Figure

    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the viewer's fonts draw the text
        matplotlib.rcdefaults()
        matplotlib.rcParams["svg.fonttype"], matplotlib.rcParams["svg.hashsalt"] = "none", "skidpad"
        matplotlib.rcParams["font.size"] = 9
        figure = Figure((_SIZE[0] * len(plots), _SIZE[1]), layout="constrained")
        for index, plot in enumerate(plots):
            axes = figure.add_subplot(1, len(plots), index + 1)
            named = []
            for curve in plot.curves:
                colour = _PALETTE[curve.colour % len(_PALETTE)]
                (line,) = axes.plot(curve.x, curve.y, curve.style, color=colour, lw=1.4, ms=3.5)
                named += [(line, printable(curve.label)[:40])] * bool(curve.label)
            if plot.logarithmic:
                axes.loglog()
            else:
                axes.ticklabel_format(useOffset=False)
                axes.locator_params(axis="x", nbins=6)
            if plot.is_map:
                axes.set_aspect("equal", "datalim")
            axes.set_title(plot.title, loc="left", weight="bold")
            axes.set_xlabel(plot.x_label, parse_math=False)
            axes.set_ylabel(plot.y_label)
            axes.grid(color="#e4e4e4")
            axes.spines[["top", "right"]].set_visible(False)
            if named:
                legend = axes.legend(*zip(*named, strict=True), fontsize=8, edgecolor="none")
                for text in legend.get_texts():
                    text.set_parse_math(False)
        drawn = io.StringIO()
        unsigned = dict.fromkeys(("Date", "Creator", "Format", "Type"))
        figure.savefig(drawn, format="svg", metadata=unsigned)
    return drawn.getvalue()[drawn.getvalue().index("<svg") :]
