"""IPv4 addresses as users write them."""

import ipaddress
import socket
from typing import NamedTuple

from tripcore.errors import InputError

LOOPBACK = "127.0.0.1"


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, text: object) -> "Address":
        if isinstance(text, Address):
            return text
        host, _, port = str(text).strip().rpartition(":")
        if not (host and port.isdecimal() and len(port) <= 5 and int(port) < 65536):
            raise InputError(f"{text!r} is not HOST:PORT with a port up to 65535")
        return cls(host, int(port))

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"

    def resolved(self) -> "Address":
        return Address(resolve(self.host), self.port)


def resolve(host: str) -> str:
    try:
        return socket.gethostbyname(host)
    except (OSError, ValueError) as error:
        raise InputError(f"{host!r} is not an IPv4 address or a known host name") from error


def is_loopback(host: str) -> bool:
    return ipaddress.ip_address(resolve(host)).is_loopback
