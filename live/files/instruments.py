"""The instruments in patches/instruments, and the user's and the show's own."""

from pathlib import Path

from live.files.patches import read_patches
from models.synth.instrument import Instrument


def read_instruments(show_folder: Path | None = None) -> dict[str, Instrument]:
    """Every instrument by name. The kit is among them, as "drums": it alone has `drum` and no `tone`."""
    return read_patches("instruments", Instrument, show_folder)
