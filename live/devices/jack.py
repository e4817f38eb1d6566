"""Whether a JACK device is still there. When one leaves, its stream runs on into nothing, and PortAudio never says."""

import ctypes
from ctypes.util import find_library
from functools import cache
from itertools import takewhile

NO_START_SERVER = 1


@cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(find_library("jack"))
    library.jack_client_open.restype = ctypes.c_void_p
    library.jack_get_ports.restype = ctypes.POINTER(ctypes.c_char_p)
    return library


class JackWatch:
    def __init__(self, device: str) -> None:
        self._prefix = f"{device}:".encode()
        self._client = ctypes.c_void_p(_library().jack_client_open(b"Terpsi watch", NO_START_SERVER, None))

    def is_there(self) -> bool:
        if not self._client or not (ports := _library().jack_get_ports(self._client, None, b"audio", ctypes.c_ulong())):
            return False
        found = any(port.startswith(self._prefix) for port in takewhile(bool, ports))
        _library().jack_free(ports)
        return found

    def close(self) -> None:
        _library().jack_client_close(self._client)
