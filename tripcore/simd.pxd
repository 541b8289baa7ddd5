# Vector instructions chosen at run time, so that one build runs on any x86-64.
#
# A `cdef vectorised name(...) noexcept nogil` function returns nothing and is compiled for each
# instruction set; the loader picks the best. Inline helpers that it calls are compiled with it.
# Other targets (aarch64, Windows) get one plain version.

cdef extern from *:
    """
    #if !defined(__x86_64__) || !defined(__gnu_linux__) || defined(__SANITIZE_ADDRESS__)
    #define TRIPCORE_CLONES
    #elif __GNUC__ >= 12
    #define TRIPCORE_CLONES __attribute__((flatten, \
        target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
    #else
    #define TRIPCORE_CLONES __attribute__((flatten, target_clones("avx2", "default")))
    #endif
    """
    ctypedef void vectorised "TRIPCORE_CLONES void"

    # Pointers that overlap no other argument, which frees the compiler to vectorise.
    ctypedef const float* floats_in "const float* __restrict"
    ctypedef float* floats_out "float* __restrict"
    ctypedef const double* doubles_in "const double* __restrict"
    ctypedef double* doubles_out "double* __restrict"
