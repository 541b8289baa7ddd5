# Numbers to and from bytes at any alignment, whatever the host's own order.
# Compilers turn these shifts into one load or store.
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy


cdef inline uint32_t load_word(const uint8_t* data, bint big) noexcept nogil:
    cdef uint32_t a = data[0], b = data[1], c = data[2], d = data[3]
    if big:
        return a << 24 | b << 16 | c << 8 | d
    return d << 24 | c << 16 | b << 8 | a


cdef inline float load_single(const uint8_t* data, bint big) noexcept nogil:
    cdef uint32_t bits = load_word(data, big)
    cdef float value
    memcpy(&value, &bits, 4)
    return value


cdef inline double load_double(const uint8_t* data, bint big) noexcept nogil:
    cdef uint64_t first = load_word(data, big), second = load_word(data + 4, big)
    cdef uint64_t bits = first << 32 | second if big else second << 32 | first
    cdef double value
    memcpy(&value, &bits, 8)
    return value


cdef inline void store_doubles(const double* values, size_t count, bint big,
                               uint8_t* out) noexcept nogil:
    cdef uint64_t bits
    cdef size_t i
    cdef int byte
    for i in range(count):
        memcpy(&bits, &values[i], 8)
        if big:
            for byte in range(8):
                out[8 * i + byte] = <uint8_t>(bits >> (56 - 8 * byte))
        else:
            for byte in range(8):
                out[8 * i + byte] = <uint8_t>(bits >> (8 * byte))
