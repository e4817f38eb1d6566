"""Makes the CURVE keys that `live.files.invitation` keeps."""

import secrets
from pathlib import Path

import zmq
from zmq.utils import z85

from live.files.invitation import VERSION, Invitation, admit, own_secret, write_invitation

KEY_BYTES = 32


def public_key(secret: bytes) -> bytes:
    return z85.decode(zmq.curve_public(z85.encode(secret)))


def host_secret() -> bytes:
    return own_secret(secrets.token_bytes(KEY_BYTES))


def invite_guest(name: str, host: str, port: int, out: Path) -> None:
    """An earlier invitation under this name stops working."""
    secret = secrets.token_bytes(KEY_BYTES)
    write_invitation(out, Invitation(VERSION, host, port, public_key(host_secret()).hex(), secret.hex()))
    admit(name, public_key(secret))
