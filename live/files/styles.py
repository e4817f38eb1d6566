"""The styles in patches/styles, and the user's and the show's own."""

from pathlib import Path

from live.files.patches import read_patches
from models.variation.style import Style


def read_styles(show_folder: Path | None = None) -> dict[str, Style]:
    return read_patches("styles", Style, show_folder)
