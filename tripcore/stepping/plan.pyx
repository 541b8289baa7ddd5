"""What a leg can do."""

cdef enum:
    VALUES = 5

# The least, the most and the unit of each value.
LIMITS = {"length": (-1, 1, "m"), "duration": (0.2, 60, "s"), "clearance": (0, 0.5, "m"),
          "width": (-0.5, 0.5, "m"), "rise": (-0.4, 0.4, "m")}
cdef double[VALUES] LEAST = [limits[0] for limits in LIMITS.values()]
cdef double[VALUES] MOST = [limits[1] for limits in LIMITS.values()]


cdef int impossible_value(const Plan* plan) noexcept nogil:
    cdef const double* values = &plan.length
    cdef int index
    for index in range(VALUES):
        if not LEAST[index] <= values[index] <= MOST[index]:
            return index + 1
    return 0


def refusal(int value):
    """Why a plan was refused, from what `impossible_value` gave."""
    name, (least, most, unit) = list(LIMITS.items())[value - 1]
    return f"a planned step's {name} must be from {least} to {most} {unit}"
