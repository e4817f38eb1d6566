"""Fills the catalogue while the show plays: from a folder of music, or with the built-in show's own."""

from pathlib import Path

from live.messages import Notice, Progress
from live.nodes.node import Node
from live.runtime.worker.host import Host
from live.tasks.add import add
from live.tasks.demonstration import make_catalogue
from models.refusal import Refusal


def work(host: Host) -> None:
    catalogue, folder = Path(host.assignment.show.catalogue or ""), host.assignment.device

    def progress(done: int, total: int) -> None:
        host.link.publish(Progress(done, total))

    def say(sentence: str) -> None:
        host.link.publish(Notice(sentence))

    def index() -> None:
        try:
            if folder:
                add(catalogue, [Path(folder)], progress, say, workers=1)
            else:
                make_catalogue(catalogue, progress)
        except Refusal as refusal:
            say(str(refusal))
        host.last_words()
        host.stopping.set()

    host.ready(node := Node())
    host.spawn(index)
    host.serve(node)
