from cpython.bytearray cimport PyByteArray_FromStringAndSize
from libc.string cimport memcpy

from bridge.platform.atomics cimport fence, load, store

from bridge.platform.processes import SharedMemory

cdef enum:
    LINE = 64                   # bytes in a cache line


cdef class Ring:
    def __init__(self, size_t slots, size_t capacity, memory=None):
        if slots < 2:
            raise ValueError("a ring needs two slots or more")
        self.slots, self.capacity = slots, capacity
        self.stride = (sizeof(SlotHeader) + capacity + LINE - 1) // LINE * LINE
        self.memory = memory or SharedMemory(LINE + slots * self.stride)
        self.view = self.memory.buffer

    def __reduce__(self):
        return _attach, (type(self), self.slots, self.capacity, self.memory)

    cdef SlotHeader* slot(self, uint64_t number) noexcept nogil:
        return <SlotHeader*>&self.view[LINE + number % self.slots * self.stride]

    cdef uint64_t written(self) noexcept nogil:
        cdef uint64_t count = load(<uint64_t*>&self.view[0])
        fence()
        return count

    cdef void* begin(self) noexcept nogil:
        cdef SlotHeader* slot = self.slot(self.written())
        store(&slot.stamp, 0)
        fence()
        return slot + 1

    cdef void commit(self, size_t length) noexcept nogil:
        cdef uint64_t number = self.written()
        cdef SlotHeader* slot = self.slot(number)
        store(&slot.length, length)
        fence()
        store(&slot.stamp, number + 1)
        fence()
        store(<uint64_t*>&self.view[0], number + 1)

    cdef Py_ssize_t copy(self, uint64_t number, void* out) noexcept nogil:
        cdef SlotHeader* slot = self.slot(number)
        if number >= self.written() or load(&slot.stamp) != number + 1:
            return -1
        fence()
        cdef size_t length = min(load(&slot.length), self.capacity)
        memcpy(out, slot + 1, length)
        fence()
        return <Py_ssize_t>length if load(&slot.stamp) == number + 1 else -1

    @property
    def count(self):
        return self.written()

    def write_bytes(self, *parts):
        """Join contiguous buffers into one record."""
        cdef const uint8_t[::1] part
        cdef size_t length = 0
        views = [memoryview(buffer).cast("B") for buffer in parts]
        if <size_t>sum(map(len, views)) > self.capacity:
            raise ValueError(f"this ring's records hold at most {self.capacity} bytes")
        cdef uint8_t* record = <uint8_t*>self.begin()
        for part in filter(len, views):
            memcpy(record + length, &part[0], part.shape[0])
            length += part.shape[0]
        self.commit(length)

    def read(self, uint64_t number):
        """The record with this number, or None if it is gone or yet to come."""
        cdef bytearray record = PyByteArray_FromStringAndSize(NULL, self.capacity)
        cdef Py_ssize_t length = self.copy(number, <char*>record)
        if length < 0:
            return None
        del record[length:]
        return self._decode(number, record)

    def _decode(self, number, record):
        return bytes(record)

    def newest(self):
        return self.read(self.written() - 1)

    def reader(self, *, from_start=False):
        return Reader(self, 0 if from_start else self.written())


def _attach(kind, slots, capacity, memory):
    ring = kind.__new__(kind)
    Ring.__init__(ring, slots, capacity, memory)
    return ring


class Reader:
    """Follows a ring in order. `missed` counts the records overwritten before they were read."""

    def __init__(self, ring, position):
        self.ring, self.position, self.missed = ring, position, 0

    def drain(self):
        """Yield (number, record) for what has been written since the last call."""
        end = self.ring.count
        oldest = max(self.position, end - self.ring.slots)
        self.missed += oldest - self.position
        for number in range(oldest, end):
            self.position = number + 1
            record = self.ring.read(number)
            if record is None:
                self.missed += 1
            else:
                yield number, record
