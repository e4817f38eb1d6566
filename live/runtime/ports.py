"""The ports that people reach a show on. They are bound before it begins, so that a taken one is found in time."""

import os
import socket
from ipaddress import ip_address
from typing import NamedTuple

import psutil

from models.refusal import Refusal

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
ANY_FREE = 0


class Service(NamedTuple):
    name: str
    option: str
    kind: socket.SocketKind
    usual_port: int


OSC = Service("OSC", "--osc-port", socket.SOCK_DGRAM, 7340)
CONSOLE = Service("the console", "--console-port", socket.SOCK_STREAM, 7341)


def bind(service: Service, port: int | None, network: bool) -> socket.socket:
    """With no number: the usual port or, if another copy has it, any free one."""
    bound = socket.socket(socket.AF_INET, service.kind)
    listens = service.kind == socket.SOCK_STREAM
    try:
        if listens and os.name == "posix":  # Last night's closed connections must not hold the port.
            bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        bound.bind((EVERYWHERE if network else LOOPBACK, service.usual_port if port is None else port))
        if listens:
            bound.listen()
    except OSError as error:
        bound.close()
        if port is None:
            return bind(service, ANY_FREE, network)
        raise Refusal(
            f"Port {port} cannot be used for {service.name} ({error.strerror}); "
            f"close what has it, or choose another with {service.option}."
        ) from error
    return bound


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def network_addresses() -> list[str]:
    """This machine's, as others would reach it."""
    addresses = (each for interface in psutil.net_if_addrs().values() for each in interface)
    return [each.address for each in addresses if each.family == socket.AF_INET and not is_loopback(each.address)]
