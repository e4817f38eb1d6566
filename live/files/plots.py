"""Pictures of results, drawn without a screen."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from warnings import catch_warnings

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from scipy.special import ndtri

from live.files.atomic import replacing

DET_PERCENTS = np.array([1, 2, 5, 10, 20, 40, 60, 80])


@contextmanager
def drawing(path: Path, width_inches: float, height_inches: float) -> Iterator[Figure]:
    """A figure that is saved on leaving. Users' names are never read as TeX, and may have letters the font lacks."""
    with rc_context({"text.parse_math": False, "font.size": 9}), catch_warnings(action="ignore"):
        figure = Figure((width_inches, height_inches), dpi=100, layout="constrained")
        yield figure
        with replacing(path) as draft:
            figure.savefig(draft)


def plot_det(path: Path, curves: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> None:
    """Misses against false alarms for each name, on axes of normal deviates."""
    ticks = ndtri(DET_PERCENTS / 100)
    with drawing(path, 7, 7) as figure:
        axes = figure.subplots()
        lines = [axes.plot(*ndtri(np.clip(curve, 1e-3, 1 - 1e-3)))[0] for curve in curves.values()]
        axes.plot(ticks, ticks, ":", color="grey")
        axes.set_xticks(ticks, DET_PERCENTS)
        axes.set_yticks(ticks, DET_PERCENTS)
        axes.set(xlim=ticks[[0, -1]], ylim=ticks[[0, -1]], xlabel="False alarms, %", ylabel="Misses, %")
        axes.set_title("Detection error trade-off on held-out pieces")
        axes.grid(alpha=0.3)
        axes.legend(lines, list(curves), title="Equal error rate")
