# Gives step advice while there is a warning. The plan (planner.pxd) is free to change until a foot
# is about to lift. Then that step's change is given out, and held until the foot lands: following
# it cannot cancel it. A step that the wearer triggers may lift at any moment, so its change is on
# offer, and follows the plan, for as long as the warning lasts. Where no plan within the limits is
# safe, the advice is `stop`.
from tripcore.gait.forecast cimport Forecast
from tripcore.risk.assessment cimport Assessment, StepChange
from tripcore.risk.course cimport Course
from tripcore.risk.planner cimport Planner
from tripcore.risk.shoe cimport Shoe
from tripcore.risk.strip cimport Cells
from tripcore.terrain.columns cimport Columns

cdef struct Held:               # advice that has been given to one foot
    bint active
    bint offered                # to a foot that has yet to be triggered: it may still change
    StepChange change
    double origin[2]            # ground frame: tells this swing from the foot's next
    double usual[2]             # ... where the ankle lands if the advice is ignored
    double target[2]            # ... and if it is followed


cdef class Advisor:
    cdef Course course
    cdef Planner planner
    cdef Cells found
    cdef Held held[2]           # [LEFT or RIGHT]
    cdef bint ignored           # the last change that would have shown was not made
    cdef int leading            # the foot of the plan's first step
    cdef int ticks              # spent on the present warning
    cdef int unsafe_ticks       # in a row, with no safe plan
    cdef double advised_at      # s, the host's clock: when advice was last held
    cdef double remembered_at   # ... the usual steps were last taken from the forecast
    cdef double stop_until

    # Fills in `advice` and `stop`, and returns whether there is any. `calm` is the time since a
    # check last gave a warning.
    cdef bint advise(self, double now, double calm, const Forecast* forecast, const Shoe* shoes,
                     const Columns* columns, Assessment* out) noexcept nogil
    cdef void reconsider(self) noexcept nogil
    cdef void restart(self) noexcept nogil

    cdef bint know_usual(self, double now, bint assisted, const Forecast* forecast,
                         int first) noexcept nogil
    cdef void release(self, const Forecast* forecast) noexcept nogil
    cdef void plan(self, const Forecast* forecast, int first, const Shoe* shoes,
                   const Columns* columns) noexcept nogil
    cdef void decide(self, double now, const Forecast* forecast, int first) noexcept nogil
