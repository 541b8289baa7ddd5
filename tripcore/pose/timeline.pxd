# The times of a stream's newest samples, and which two of them to blend for a given instant.
# The samples themselves live in the owner's array of HISTORY slots.
from libc.stdint cimport int64_t

cdef enum:
    HISTORY = 1024              # a power of two; a second at 1 kHz
    MAX_GAP_MS = 120            # sway at step rate cannot be interpolated across more
    MAX_REACH_MS = 50           # nor extrapolated further
    MIN_BASE_MS = 8             # a slope from samples closer than this is mostly jitter

cdef struct Timeline:
    int64_t oldest, count       # it holds the samples numbered from oldest to count - 1
    double times[HISTORY]       # s, increasing

cdef struct Blend:              # the value is first + share * (second - first)
    int first, second           # slots
    double share
    bint trusted                # False: the instant is too far from any sample


cdef inline double time_of(const Timeline* line, int64_t number) noexcept nogil:
    return line.times[number & (HISTORY - 1)]


cdef inline int add_time(Timeline* line, double time) noexcept nogil:
    """The slot for a new sample. It replaces any that claim to be as new, or newer."""
    while line.count > line.oldest and time <= time_of(line, line.count - 1):
        line.count -= 1
    line.oldest = max(line.oldest, line.count + 1 - HISTORY)
    cdef int slot = line.count & (HISTORY - 1)
    line.times[slot] = time
    line.count += 1
    return slot


cdef inline Blend blend_at(const Timeline* line, double time) noexcept nogil:
    """The line must not be empty."""
    cdef int64_t oldest = line.oldest, newest = line.count - 1
    cdef int64_t second = newest
    while second > oldest and time_of(line, second - 1) >= time:
        second -= 1
    cdef int64_t first = max(oldest, second - 1)
    cdef double beyond = max(time - time_of(line, newest), time_of(line, oldest) - time)
    while (beyond > 0 and first > oldest
           and time_of(line, second) - time_of(line, first) < MIN_BASE_MS * 1e-3):
        first -= 1
    cdef double span = time_of(line, second) - time_of(line, first)
    cdef Blend blend
    blend.first, blend.second = first & (HISTORY - 1), second & (HISTORY - 1)
    if span > MAX_GAP_MS * 1e-3 or span == 0 or (beyond > 0 and span < MIN_BASE_MS * 1e-3):
        # No slope to go by: only an instant right beside a sample is known.
        blend.share = time - time_of(line, first) > span / 2
        blend.trusted = min(abs(time - time_of(line, first)),
                            abs(time - time_of(line, second))) <= MIN_BASE_MS * 1e-3
    else:
        blend.share = (min(time, time_of(line, newest) + MAX_REACH_MS * 1e-3)
                       - time_of(line, first)) / span
        blend.trusted = beyond <= MAX_REACH_MS * 1e-3
    return blend


cdef inline void blend_values(const double* first, const double* second, double share, int count,
                              double* out) noexcept nogil:
    cdef int i
    for i in range(count):
        out[i] = first[i] + share * (second[i] - first[i])
