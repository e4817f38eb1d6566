"""The show as it is running now, for those who display it. It is parsed only when somebody looks."""

from pathlib import Path

from live.files.show.billing import Billing
from live.files.show.reader import parse_show
from live.files.show.show import Show
from live.messages import Loaded
from live.runtime.desk import Desk


class Script:
    def __init__(self, desk: Desk, billing: Billing, show: Show, text: str) -> None:
        self.billing, self.path = billing, Path(billing.show)
        self._desk, self._parsed = desk, (text, show)

    @property
    def text(self) -> str:
        return loaded.text if (loaded := self._desk.latest(Loaded)) else self._parsed[0]

    @property
    def show(self) -> Show:
        if (text := self.text) != self._parsed[0]:
            self._parsed = (text, self.billing.applied_to(parse_show(text, self.path)))
        return self._parsed[1]
