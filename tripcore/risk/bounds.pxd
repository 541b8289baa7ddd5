cdef inline float clamp(float value, float least, float most) noexcept nogil:
    """NaN gives `least`, so that the result is always safe to make an index of."""
    return min(value if value > least else least, most)
