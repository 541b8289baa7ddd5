"""Opens the loop's sockets as the settings say, or says why it cannot."""

import errno
import socket
from contextlib import ExitStack

from bridge.address import LOOPBACK, Address, is_loopback, resolve
from bridge.loop.ports import Inlet, Outlet
from bridge.settings.model import Network
from bridge.wire.decoder import Decoder
from tripcore.errors import InputError

VERDICT_PORT = 9764
_QUEUE_BYTES = 1 << 20  # asked for, so that junk does not crowd out the feet during a short stall


def open_ports(network: Network, closer: ExitStack) -> tuple[Inlet, Outlet]:
    listen = network.listen.resolved()
    if network.peer is None and not is_loopback(listen.host):
        raise InputError(
            f"listening on {listen} reaches beyond this computer: "
            "name the one sender to believe with --peer HOST"
        )
    peer = resolve(network.peer or LOOPBACK)
    if is_loopback(listen.host) and not is_loopback(peer):
        raise InputError(
            f"the peer {peer} cannot reach {listen}: give --listen this computer's own address"
        )
    send_to = _destination(network.send_to or Address(peer, VERDICT_PORT))
    inlet = open_inlet(listen, peer, closer, Decoder(network.mvn_character, network.mvn_segment))
    return inlet, open_outlet(inlet, send_to, closer)


def open_outlet(inlet: Inlet, address: Address, closer: ExitStack) -> Outlet:
    send_to = _destination(address)
    if is_loopback(address_of(inlet).host) and not is_loopback(send_to.host):  # no way from there
        sender = closer.enter_context(_udp())
        sender.bind(("", 0))
        return Outlet(sender, send_to)
    return Outlet(inlet.socket, send_to)


def _destination(address: Address) -> Address:
    send_to = address.resolved()
    if send_to.port == 0:
        raise InputError(f"cannot send to {send_to}: give a port from 1 to 65535")
    return send_to


def open_inlet(
    listen: Address, peer: str, closer: ExitStack, decoder: Decoder | None = None
) -> Inlet:
    listener = closer.enter_context(_udp())
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _QUEUE_BYTES)
    try:
        listener.bind(listen)
    except OSError as error:
        cause = {
            errno.EADDRINUSE: "the port is in use; stop the other program, or choose another",
            errno.EADDRNOTAVAIL: "this computer has no such address",
        }.get(error.errno or 0, error.strerror)
        raise InputError(f"cannot listen on {listen}: {cause}") from error
    return Inlet(listener, peer, decoder or Decoder())


def address_of(inlet: Inlet) -> Address:
    return Address(*inlet.socket.getsockname())


def _udp() -> socket.socket:
    return socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
