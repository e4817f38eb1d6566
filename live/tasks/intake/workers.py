"""Reading files in other processes, one file each at a time, so that a crash names its file and stops nothing else."""

import os
import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing import get_context, parent_process
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from threading import Thread
from typing import Any, NamedTuple, TypeVar

import psutil

Result = TypeVar("Result")

_FROM_OUTSIDE = {-9, -signal.SIGTERM, -1}  # killed, as when memory runs out; asked to end; hung up on
_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)


class Died(NamedTuple):
    crashed: bool  # by its own fault


def in_workers(
    work: Callable[[Path], Result], files: Iterable[Path], most: int
) -> Iterator[tuple[Path, Result | Died]]:
    """Results in the order in which they are ready. A worker starts only when a file is waiting for one."""
    processes: dict[Any, BaseProcess] = {}
    busy: dict[Any, Path] = {}

    def finished() -> Iterator[tuple[Path, Result | Died]]:
        ready: list[Any] = wait(list(busy))
        for pipe in ready:
            try:
                result = pipe.recv()
            except (EOFError, OSError):
                (process := processes.pop(pipe)).join()
                result = Died(process.exitcode not in _FROM_OUTSIDE)
            yield busy.pop(pipe), result

    try:
        for file in files:
            while len(busy) >= most:
                yield from finished()
            if (pipe := next((each for each in processes if each not in busy), None)) is None:
                pipe, theirs = get_context("spawn").Pipe()
                processes[pipe] = get_context("spawn").Process(target=_serve, args=(theirs,), daemon=True)
                processes[pipe].start()
                theirs.close()
            with suppress(OSError):  # A worker that has died is noticed when its answer is awaited.
                pipe.send((work, file))
            busy[pipe] = file
        while busy:
            yield from finished()
    finally:
        for process in processes.values():
            process.kill()
            process.join()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C.
    Thread(target=_end_with_parent, daemon=True).start()
    with suppress(psutil.Error):
        psutil.Process().nice(_LOW_PRIORITY)
    with suppress(EOFError, OSError):
        while True:
            work, file = pipe.recv()
            pipe.send(work(file))


def _end_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
