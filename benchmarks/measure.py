"""What the benchmarks share: where the data is, and how a race is timed."""

import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

DATA = Path(__file__).parents[2] / "shared" / "data"
SCRATCH = user_cache_path("terpsi") / "benchmarks"


@dataclass(frozen=True)
class Race:
    work: str
    peer: str
    terpsi_s: float
    peer_s: float
    target: float  # times as fast as the peer
    agreement: str  # how the two answers were found to agree


def best_time_s(work: Callable[[], object], repeats: int = 5) -> float:
    """The least processor time of several runs, after one that warms the caches."""
    work()
    times_s = []
    for _ in range(repeats):
        start_s = time.process_time()
        work()
        times_s.append(time.process_time() - start_s)
    return min(times_s)


def respeeded() -> Path:
    """The bachata clips, each at its own speed: pairs/, videos/, music/ and clips.csv."""
    folder = SCRATCH / "respeeded"
    if not (folder / "clips.csv").exists():
        subprocess.run([DATA / "respeed", folder], check=True)
    return folder
