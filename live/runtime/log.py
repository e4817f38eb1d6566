"""One log of bounded size for the whole show. Workers' output goes here, as audio libraries print a great deal."""

import logging
import os
import threading
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from platformdirs import user_log_path

FILE_BYTES, OLD_FILES, LONGEST_LINE = 2_000_000, 2, 2000


def log_path() -> Path:
    return user_log_path("terpsi") / "terpsi.log"


def start_log() -> int:
    """Returns a file descriptor for the workers to write to."""
    handler: logging.Handler = logging.NullHandler()
    with suppress(OSError):  # A read-only disk is no reason to cancel the show.
        log_path().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_path(), "a", FILE_BYTES, OLD_FILES, "utf-8", errors="replace")
    logging.raiseExceptions = False
    logging.basicConfig(format="%(asctime)s %(message)s", level=logging.INFO, handlers=[handler])
    reading, writing = os.pipe()
    threading.Thread(target=_copy, args=(reading,), name="log", daemon=True).start()
    return writing


def _copy(descriptor: int) -> None:
    with os.fdopen(descriptor, errors="replace") as pipe:
        while line := pipe.readline(LONGEST_LINE):
            logging.info(line.rstrip())
