"""Every race against a peer, in one run on one core. It writes the table and the plot in docs/figures.md.

uv run --group peers --extra soundfont python -m benchmarks.speed
"""

import os
import pkgutil
import re
from importlib import import_module
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.measure import Race

DOCS = Path(__file__).parents[2] / "docs"


def run_races() -> list[Race]:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    names = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.name != "__main__"]
    modules = [import_module(f"benchmarks.speed.{name}") for name in names]
    with threadpool_limits(1):
        return [race for module in modules if hasattr(module, "races") for race in module.races()]


def table(races: list[Race]) -> str:
    rows = ["| Work | Terpsi | Peer | Times as fast | Target | The answers |", "|---|---|---|---|---|---|"]
    for race in races:
        peer, ratio = f"{race.peer}, {_time(race.peer_s)}", race.peer_s / race.terpsi_s
        rows.append(
            f"| {race.work} | {_time(race.terpsi_s)} | {peer} | **{ratio:.1f}** | {race.target:g} | {race.agreement} |"
        )
    return "\n".join(rows)


def plot(races: list[Race], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((10, 0.45 * len(races) + 0.9), layout="constrained")
    axes, ratios = figure.subplots(), [race.peer_s / race.terpsi_s for race in races]
    labels = [f"{race.work}\nagainst {race.peer}" for race in races]
    axes.bar_label(axes.barh(labels, ratios, color="#3b7ea1"), fmt=" %.1f", fontsize=9)
    axes.scatter(
        [race.target for race in races], labels, color="#f2a33c", marker="|", s=350, linewidths=3, label="target"
    )
    axes.set(xscale="log", xlim=(0.9, 1.6 * max(ratios)), xlabel="Times as fast as the peer, on one core")
    axes.tick_params("y", labelsize=8)
    axes.invert_yaxis()
    axes.legend(frameon=False, loc="lower right")
    figure.savefig(path, dpi=100)


def _time(seconds: float) -> str:
    scale, unit = next(
        (scale, unit) for scale, unit in ((1, "s"), (1e3, "ms"), (1e6, "µs")) if seconds * scale >= 1 or unit == "µs"
    )
    return f"{seconds * scale:.3g} {unit}"


if __name__ == "__main__":
    results, page = run_races(), DOCS / "figures.md"
    print(rows := table(results))
    page.write_text(
        re.sub(r"\| Work \| Terpsi.*?\n\n", lambda _: rows + "\n\n", page.read_text("utf-8"), count=1, flags=re.DOTALL),
        "utf-8",
    )
    plot(results, DOCS / "images" / "speed.png")
