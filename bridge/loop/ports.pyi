from socket import socket as Socket

from bridge.address import Address
from bridge.wire.decoder import Decoder

class Inlet:
    socket: Socket
    strangers: int
    outcomes: list[int]
    lengths: list[int]
    def __init__(self, socket: Socket, peer: str, decoder: Decoder) -> None: ...
    @property
    def stranger(self) -> str: ...

class Outlet:
    socket: Socket
    address: Address
    failures: int
    def __init__(self, socket: Socket, address: Address) -> None: ...
