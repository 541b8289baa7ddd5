cimport cython

from bridge.platform.system cimport AF_INET, receive, transmit

import socket as sockets
import sys


cdef uint32_t packed(str host):
    return int.from_bytes(sockets.inet_aton(host), sys.byteorder)


@cython.final
cdef class Inlet:
    def __init__(self, socket, str peer, Decoder decoder not None):
        socket.setblocking(False)
        self.socket, self.descriptor = socket, socket.fileno()
        self.peer = packed(peer)
        self.decoder = decoder

    cdef int read(self, Event* out) noexcept nogil:
        self.length = receive(self.descriptor, self.datagram, LARGEST_DATAGRAM, &self.sender)
        if self.length < 0:
            return EMPTY
        if self.sender.sin_addr.s_addr != self.peer:
            self.last_stranger = self.sender.sin_addr.s_addr
            self.strangers += 1
            return STRANGER
        cdef int outcome = self.decoder.decode(self.datagram, self.length, out)
        self.lengths[outcome] = self.length
        self.outcomes[outcome] += 1
        return outcome

    @property
    def stranger(self):
        return sockets.inet_ntoa(int(self.last_stranger).to_bytes(4, sys.byteorder))


@cython.final
cdef class Outlet:
    def __init__(self, socket, address):
        socket.setblocking(False)
        self.socket, self.descriptor, self.address = socket, socket.fileno(), address
        self.target.sin_family = AF_INET
        self.target.sin_addr.s_addr = packed(address.host)
        self.target.sin_port = sockets.htons(address.port)

    cdef void send(self, const uint8_t* data, size_t length) noexcept nogil:
        self.failures += not transmit(self.descriptor, data, length, &self.target)
