"""The file that has the system start Terpsi when the machine starts, and again whenever it stops."""

import plistlib
import re
import shlex
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_config_path

from live.files.atomic import replacing
from models.refusal import Refusal

SIGNATURE = "Written by terpsi service"
RESTART_S = 3

_UNIT = """\
# {signature}
[Unit]
Description=Terpsi
After=pipewire.service pulseaudio.service
# Never give up: the disk with the show may come late.
StartLimitIntervalSec=0

[Service]
# The colon keeps a $ in a path as it is.
ExecStart=:{command}
Restart=always
RestartSec={restart_s}
# Only the parent is told to stop, so that it can fade out and release the notes.
KillMode=mixed

[Install]
WantedBy=default.target
"""


def _unit(name: str, command: Sequence[str]) -> bytes:
    words = " ".join(f'"{_escaped(word)}"' for word in command)
    return _UNIT.format(signature=SIGNATURE, command=words, restart_s=RESTART_S).encode()


def _escaped(word: str) -> str:
    return re.sub(r'[\\"\x00-\x1f\x7f]', lambda found: f"\\x{ord(found[0]):02x}", word).replace("%", "%%")


def _property_list(name: str, command: Sequence[str]) -> bytes:
    settings = {"RunAtLoad": True, "KeepAlive": True, "ThrottleInterval": RESTART_S, "ProcessType": "Interactive"}
    return plistlib.dumps({"Label": name, "Comment": SIGNATURE, "ProgramArguments": list(command), **settings})


class _Manager(NamedTuple):
    platform: str
    folder: Callable[[], Path]
    contents: Callable[[str, Sequence[str]], bytes]
    start: str


_MANAGERS = {
    ".service": _Manager(
        "linux",
        lambda: user_config_path() / "systemd" / "user",
        _unit,
        "loginctl enable-linger && systemctl --user daemon-reload && systemctl --user enable --now {}",
    ),
    ".plist": _Manager(
        "darwin", lambda: Path.home() / "Library" / "LaunchAgents", _property_list, "launchctl bootstrap gui/$UID {}"
    ),
}


def usual_place(name: str) -> Path:
    for suffix, manager in _MANAGERS.items():
        if manager.platform == sys.platform:
            return manager.folder() / f"{re.sub(r'[^a-z0-9]+', '-', f'terpsi {name}'.lower()).strip('-')}{suffix}"
    raise Refusal("This system has neither systemd nor launchd; have its own scheduler start terpsi run --headless.")


def write_service(path: Path, command: Sequence[str]) -> str:
    """Returns the shell command that puts it to work."""
    if not (manager := _MANAGERS.get(path.suffix)):
        raise Refusal(f"{path} is no kind of service file; end its name in .service for systemd or .plist for launchd.")
    if path.is_file() and SIGNATURE.encode() not in path.read_bytes():
        raise Refusal(f"{path} is there already, and Terpsi did not write it; choose another name with -o.")
    try:
        contents = manager.contents(path.stem, command)
    except ValueError as error:
        raise Refusal(f"{shlex.join(command)!r} has a character that a service cannot hold; rename it.") from error
    with replacing(path) as draft:
        draft.write_bytes(contents)
    return manager.start.format(shlex.quote(str(path.absolute())))
