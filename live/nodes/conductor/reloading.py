"""Takes up a show as it is edited. One that does not load leaves the old one playing."""

import math
from functools import partial
from pathlib import Path

from live.files.show.billing import Billing
from live.files.show.production import Production, load_production
from live.files.show.reader import read_text
from live.messages import Event, Loaded, Notice
from live.nodes.conductor.cue_list import CueList
from live.nodes.node import Job

LOOK_S = 0.5


class Reloader:
    def __init__(self, cues: CueList, enabled: bool) -> None:
        self.problem: str | None = None
        self.stale = False  # The text is the same, but it would now be read differently.
        self._cues = cues
        self._due_s = 0.0 if enabled else math.inf

    def look(self, now_s: float) -> None:
        if now_s >= self._due_s:
            known = None if self.stale else self._cues.production
            self._cues.news.append(Job("show", partial(_read_if_changed, self._cues.billing, known)))
            self._due_s, self.stale = math.inf, False

    def take(self, now_s: float, production: Production) -> None:
        self.problem, self._due_s = None, now_s + LOOK_S
        if production is not self._cues.production:
            self._cues.take(production)
            self._cues.news += [Loaded(production.text), Event(now_s, "reload")]

    def refuse(self, now_s: float, reason: str) -> None:
        if reason != self.problem:
            self._cues.news.append(Notice(f"The show plays on as it was. {reason}"))
        self.problem, self._due_s = reason, now_s + 2 * LOOK_S


def _read_if_changed(billing: Billing, known: Production | None) -> Production:
    text = read_text(Path(billing.show))
    return known if known and text == known.text else load_production(billing, text)
