# Copies between C structs and the NumPy types that mirror them (layouts.py). Not for the loop.
from libc.string cimport memcpy


cdef inline int fill(void* target, size_t size, array) except -1:
    cdef bytes raw = array.tobytes()
    if <size_t>len(raw) != size:
        raise TypeError(f"expected an array of {size} bytes, not {len(raw)}")
    memcpy(target, <const char*>raw, size)


cdef inline array_of(const void* source, dtype):
    import numpy

    return numpy.frombuffer(bytearray((<const char*>source)[:dtype.itemsize]), dtype)[0]


cdef inline aligned(size):
    """Zeroed bytes that start on a cache line. They are written, so the loop meets no new page."""
    import numpy

    memory = numpy.full(size + 64, 0, numpy.uint8)
    return memory[-memory.ctypes.data % 64:][:size]
