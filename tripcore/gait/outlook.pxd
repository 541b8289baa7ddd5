# Where and when the next three swings will land. In steady walking the habit and its regression
# say; the further the context strays from the habit, the more the network does.
from tripcore.gait.forecast cimport MAX_SWINGS
from tripcore.gait.model cimport Prior, Walker
from tripcore.gait.steps cimport Moment

cdef struct Landing:            # ground frame; the sender's time
    double spot[2]
    double time
    float swing_time
    float heading[2]            # the axes of `variance`
    float variance[2]           # m², along and across
    float doubt                 # 0: the walker's usual step; 1: like a stranger's

# `shock` is variance (m²) to add for what went wrong with the last steps. An `assisted` foot may
# or may not be pushed, so the habit gives way as soon as the network sees it otherwise.
cdef void look_ahead(const Prior* prior, Walker* walker, Moment* moment, float shock,
                     bint assisted, Landing[MAX_SWINGS] landings) noexcept nogil
