# Learns from each settled step, a small slice at a time, so that no tick bears all of it.
from tripcore.gait.model cimport Prior, Walker
from tripcore.gait.steps cimport Step

cdef struct Learner:
    Step* step                  # NULL when there is nothing to learn
    int slice
    float weight

cdef void learn_slice(Learner* learner, const Prior* prior, Walker* walker) noexcept nogil
# Solve all of a walker's slopes at once. Not for the loop.
cdef void prepare(const Prior* prior, Walker* walker) noexcept nogil
