cdef inline float clamp(float value, float least, float most) noexcept nogil:
    return min(max(value, least), most)
