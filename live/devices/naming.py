"""Finding a device by its name. Numbers change when devices are plugged in; names do not."""

from collections.abc import Sequence

from models.refusal import Refusal


def find(name: str, names: Sequence[str], kind: str) -> int:
    """The place of the device with that name, or of the only one whose name contains it."""
    if name in names:
        return names.index(name)
    matches = list(dict.fromkeys(each for each in names if name.casefold() in each.casefold()))
    if len(matches) > 1:
        raise Refusal(f'"{name}" could be the {kind} {" or ".join(matches)}; give more of its name.')
    if not matches:
        raise Refusal(f'No {kind} called "{name}" is connected; plug it in, or see terpsi devices for the names.')
    return names.index(matches[0])
