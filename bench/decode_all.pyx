# cython: language_level=3
"""Calls the product's decoder from compiled code, as the loop does."""

from bridge.wire.decoder cimport Decoder
from tripcore.controller.events cimport Event


def decode_all(Decoder decoder, const unsigned char[:, ::1] datagrams):
    """Returns the body of the last datagram."""
    cdef Event event
    cdef Py_ssize_t i
    for i in range(datagrams.shape[0]):
        decoder.decode(&datagrams[i, 0], datagrams.shape[1], &event)
    return event.payload.body
