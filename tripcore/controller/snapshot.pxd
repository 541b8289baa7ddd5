# A verdict as Python sees it: a copy that cannot be changed.
from tripcore.controller cimport events


cdef class Verdict:
    cdef events.Verdict record


cdef Verdict snapshot_of(const events.Verdict* record)
cdef void blank_unpredicted(events.Verdict* record) noexcept nogil
