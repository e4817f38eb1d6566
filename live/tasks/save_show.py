"""Saves a change to a show, and only if the show would still load. The conductor then reloads it like any edit."""

import threading
from collections.abc import Callable
from pathlib import Path

from live.files.atomic import replacing
from live.files.patches import SHIPPED
from live.files.show.billing import Billing
from live.files.show.editing import CHANGED
from live.files.show.reader import LARGEST_BYTES, read_text
from models.refusal import Refusal

_ONE_AT_A_TIME = threading.Lock()


def is_shipped(show: Path) -> bool:
    return show.resolve().is_relative_to(SHIPPED.resolve())


def save_show(billing: Billing, change: Callable[[str], str]) -> None:
    from live.files.show.production import load_production  # It is slow to load, and most evenings save nothing.

    path = Path(billing.show)
    if is_shipped(path):
        raise Refusal("This show comes with Terpsi and is never changed; make one of your own with terpsi new.")
    with _ONE_AT_A_TIME:
        after = change(before := read_text(path))
        if len(after.encode()) > LARGEST_BYTES:
            raise Refusal(f"{path} would be larger than a show may be, 1 MB; split it.")
        load_production(billing, after)
        with replacing(path) as draft:
            draft.write_text(after, "utf-8", newline="\r\n" if b"\r\n" in path.read_bytes() else "\n")
            if read_text(path) != before:  # Loading can take seconds.
                raise Refusal(CHANGED)
