"""What a page is shown, in named parts. Each panel of the page watches the parts that it needs."""

from functools import lru_cache

from live.console.booth import Booth
from live.control.commands import COMMANDS, GROUPS
from live.files.show.exports import describe_follow_ons, describe_material
from live.files.show.reader import written_cues
from live.messages import Position, Progress, Sound, Status, Suggestions
from live.runtime.script import Script
from live.tasks.save_show import is_shipped
from models.features.motion.frame import FLOW_COLUMNS, FLOW_ROWS
from models.variation.score import CHANNELS


def setup(booth: Booth) -> dict[str, object]:
    """What never changes."""
    commands = {
        name: {
            "words": row.words,
            "keys": row.keys,
            "arguments": [argument._asdict() for argument in row.arguments],
            "button": row.is_button,
            "fader": row.is_fader,
        }
        for name, row in COMMANDS.items()
    }
    return {
        "commands": commands,
        "groups": {title: list(group) for title, group in GROUPS.items()},
        "parts": {channel: part for part, channel in CHANNELS.items()},
        "flow": (FLOW_ROWS, FLOW_COLUMNS),
        "rehearsal": bool(booth.music),
        "editable": not is_shipped(booth.script.path),
        "path": booth.script.path,
        "osc_port": booth.osc.port,
    }


def quick(booth: Booth) -> dict[str, object]:
    desk = booth.desk
    position, sound = desk.latest(Position), desk.latest(Sound)
    return {
        "now_s": desk.now_s(),
        "status": desk.latest(Status),
        "bars": booth.roll.around(position) if position else {},
        "position": position,
        "motion": booth.motion and booth.motion.frame,
        "sound": sound and sound.frame,
        "listened": booth.listened,
        "news": list(booth.news.copy()),
    }


def slow(booth: Booth) -> dict[str, object]:
    learner = booth.midi.learner
    return {
        "show": _show(booth.script, booth.script.text),
        "health": health(booth),
        "suggestions": booth.desk.latest(Suggestions),
        "excerpt": booth.excerpt,
        "progress": booth.desk.latest(Progress),
        "midi": {"bindings": learner.bindings, "learning": learner.learning},
        "heard": {"osc": booth.osc.last_heard, "midi": booth.midi.last_heard},
    }


def health(booth: Booth) -> dict[str, object]:
    lamps, status = booth.health.lamps(), booth.desk.latest(Status)
    return {
        "ok": status is not None and all(lamp.working for lamp in lamps),
        "workers": {lamp.worker: lamp for lamp in lamps},
        "cue": status and status.cue,
        "standby": status and status.standby,
        "closed": status and status.closed,
        "show_problem": status and status.problem,
        **booth.report.totals,
        "dropped_packets": booth.desk.dropped,
    }


@lru_cache(maxsize=1)
def _show(script: Script, text: str) -> dict[str, object]:
    show = script.show
    written = {table["number"]: table for table in written_cues(text, script.path)}
    cues = [
        {
            "number": cue.number,
            "name": cue.name,
            "material": describe_material(cue),
            "next": describe_follow_ons(cue),
            "settings": cue,
            "written": written.get(cue.number),
        }
        for cue in show.cue
    ]
    return {
        "title": show.title or script.path.stem,
        "text": text,
        "cues": cues,
        "catalogue": show.catalogue,
        "zones": show.zones,
        "masks": show.masks,
    }
