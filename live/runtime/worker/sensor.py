"""What the sensors' workers share: files that loop on the show's clock, and devices that go away."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from live.nodes.node import Node
from live.runtime.worker.host import Host
from models.refusal import Refusal

Item = TypeVar("Item")

RETRY_S = 1.0
STUCK_S = 6.0  # a read that takes longer will never return, and only a new process can open the device again
LATE_S = 0.25
CATCH_UP_S = 1.0


def looped(
    host: Host, read: Callable[[], Iterable[tuple[float, Item]]], length_s: float
) -> Iterator[tuple[float, Item]]:
    """Each item when its time comes. After a restart it takes up where the file would be by now.

    If that is too far to read, or the file is too heavy to read in time, it carries on from where it has got to.
    """
    start_s = round(host.now_s() / length_s - 0.49) * length_s
    while True:
        given_s = host.now_s()
        for time_s, item in read():
            if start_s + time_s < host.now_s() - LATE_S and host.now_s() - given_s > CATCH_UP_S:
                start_s = host.now_s() - time_s
            if (wait_s := start_s + time_s - host.now_s()) > -LATE_S:
                time.sleep(max(wait_s, 0.0))
                given_s = host.now_s()
                yield start_s + time_s, item
        start_s = max(start_s + length_s, host.now_s() - LATE_S)
        time.sleep(max(start_s - host.now_s(), 0.0))


def sense(host: Host, node: Node, read: Callable[[], Iterable[object]], keep: int) -> None:
    """Serve a node with a device's input, and open the device again whenever it ends or is not there."""
    host.awaits_input = True
    host.ready(node)
    read_s = time.monotonic()

    def reading() -> None:
        nonlocal read_s
        while True:
            try:
                for item in read():
                    read_s = time.monotonic()
                    host.awaits_input, host.troubles = False, {}
                    host.post(item, keep)
                host.troubles["device"] = f"The {host.assignment.name} has stopped; Terpsi is waiting for it."
            except Refusal as refusal:
                host.troubles["device"] = str(refusal)
            read_s = time.monotonic()
            time.sleep(RETRY_S)

    def watching() -> None:
        while time.monotonic() - read_s < STUCK_S:
            time.sleep(RETRY_S)
        os._exit(3)

    host.spawn(reading)
    host.spawn(watching)
    host.serve(node)
