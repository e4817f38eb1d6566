"""A moment of the story, in the terms that the mood network reads."""

from msgspec import Struct


class Scene(Struct, frozen=True, forbid_unknown_fields=True):
    emotion: str = ""
    characters: tuple[str, ...] = ()
    action: str = ""
    place: str = ""  # in the story, such as "opening" or "climax"
