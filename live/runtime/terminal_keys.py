"""Takes keys from the terminal while Terpsi is in its foreground, and leaves it as it was found."""

import os
import select
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from live.control.keys import Keys, typed_keys
from live.runtime.desk import Desk
from models.refusal import Refusal

STDIN = 0
LOOK_S = 0.2
LOCAL_MODES = 3  # their place among a terminal's attributes


def has_keys() -> bool:
    return sys.platform != "win32" and os.isatty(STDIN)


class TerminalKeys:
    def __init__(self, desk: Desk, rehearsing: bool, say: Callable[[str], None]) -> None:
        self._desk, self._rehearsing, self._say = desk, rehearsing, say
        self._keys, self._refused = Keys(), False
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="keys", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _serve(self) -> None:
        import termios  # Windows has neither.
        import tty

        found = None
        with suppress(OSError, termios.error):  # The terminal has gone, and the show has not.
            while not self._closing.is_set():
                if not _in_foreground():  # There, to touch the terminal would suspend the show.
                    self._closing.wait(LOOK_S)
                    continue
                if (modes := termios.tcgetattr(STDIN))[LOCAL_MODES] & termios.ICANON:  # at first, and after each fg
                    found = found or modes
                    tty.setcbreak(STDIN, termios.TCSAFLUSH)  # What was typed before was not meant as GO.
                if select.select([STDIN], [], [], LOOK_S)[0] and _in_foreground():
                    if not (typed := os.read(STDIN, 1024)):
                        return
                    for key in typed_keys(typed):
                        self._type(key)
            if found and _in_foreground():
                termios.tcsetattr(STDIN, termios.TCSAFLUSH, found)

    def _type(self, key: str) -> None:
        try:
            if order := self._keys.type(key, time.monotonic(), self._rehearsing):
                self._desk.submit(order.name)
            self._refused = False
        except Refusal as refusal:
            if not self._refused:
                self._say(str(refusal))
            self._refused = True


def _in_foreground() -> bool:
    return os.tcgetpgrp(STDIN) == os.getpgrp()
