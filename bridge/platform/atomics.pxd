# Ordering for memory that is shared with another thread or process.
from libc.stdint cimport uint64_t

cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    #define tripcore_fence() __faststorefence()
    #else
    #define tripcore_fence() __atomic_thread_fence(__ATOMIC_ACQ_REL)
    #endif
    #define tripcore_load(word) (*(const volatile uint64_t*)(word))
    #define tripcore_store(word, value) (*(volatile uint64_t*)(word) = (value))
    """
    # Loads before it stay before everything after it; stores before it, before stores after it.
    void fence "tripcore_fence"() noexcept nogil
    uint64_t load "tripcore_load"(const uint64_t* word) noexcept nogil
    void store "tripcore_store"(uint64_t* word, uint64_t value) noexcept nogil
