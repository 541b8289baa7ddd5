# A ring of numbered records in shared memory. Its one writer never waits, and overwrites the oldest
# record. Readers leave no trace: they copy a record, then check that it was not overwritten.
# A writer that dies mid-record spoils nothing, and its successor goes on with the same numbers.
from libc.stdint cimport uint8_t, uint64_t

cdef struct SlotHeader:
    uint64_t stamp              # the record's number + 1; 0 while it is being written
    uint64_t length             # bytes


cdef class Ring:
    cdef readonly object memory
    cdef readonly size_t slots
    cdef readonly size_t capacity       # most bytes in a record
    cdef size_t stride
    cdef uint8_t[::1] view              # the count of records, then the slots

    cdef SlotHeader* slot(self, uint64_t number) noexcept nogil
    # Records so far; the newest has this number less one.
    cdef uint64_t written(self) noexcept nogil
    # Room for the next record, which readers see once it is committed.
    cdef void* begin(self) noexcept nogil
    cdef void commit(self, size_t length) noexcept nogil
    # Copy a record into `capacity` bytes. Returns its length, or -1 if it is gone or yet to come.
    cdef Py_ssize_t copy(self, uint64_t number, void* out) noexcept nogil
