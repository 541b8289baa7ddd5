# Forecasts steps that the wearer starts one at a time. It sees every sample, and speaks whenever
# the predictor of steady walking does not: for a wearer who stands, steps slowly or has a plan.
#
# Nobody knows when a wearer will go, so each step that may come next is due at any moment, and is
# judged as if it were taken: either foot passing the other, the trailing foot closing, and a turn
# or a step aside once more. The steps after it are the wearer's to withhold, and set no level. A
# swing under way keeps its alternatives, weighed by what the foot has shown (footstep.pxd).
from libc.stdint cimport uint32_t

from tripcore.body cimport Body
from tripcore.gait.forecast cimport Alternatives, Forecast, Stance
from tripcore.stepping.footprints cimport Footprints
from tripcore.stepping.footstep cimport Footstep
from tripcore.stepping.heading cimport Heading
from tripcore.stepping.path cimport StepPaths
from tripcore.stepping.pattern cimport Pattern
from tripcore.stepping.plan cimport Plan

cdef struct Feet:               # where the ankles rest before a step; ground frame
    double ankle[2][3]
    float spread[2]             # m, of each that has yet to land
    float yaw[2]
    float ahead[2]              # unit vector of the heading
    float free_in               # s until the next step can start


cdef class Stepper:
    cdef Footprints footprints
    cdef StepPaths paths
    cdef Heading heading
    cdef Pattern pattern
    cdef Plan plan                  # in force; its foot is NO_FOOT and its number 0 if none is
    cdef Plan under_way[2]          # that each foot's swing began with; NO_FOOT as above
    cdef bint assisted[2]
    cdef float grade[2]             # of the ground underfoot, in x and y

    cdef void observe(self, const Body* body) noexcept nogil
    # The camera's heading, a unit vector. It stands for the trunk's when no pelvis is fed.
    cdef void face(self, const float* heading) noexcept nogil
    # Takes the place of the plan in force. One that is refused, or has no foot, leaves none.
    cdef void set_plan(self, const Plan* plan) noexcept nogil
    # `walking` is the other predictor's forecast: its swing under way, if it has one, is kept.
    cdef void forecast(self, const Forecast* walking, Forecast* out,
                       Alternatives* others) noexcept nogil
    # That of the foot's swing under way, or else the one in force, which may be the other's.
    cdef const Plan* plan_of(self, int side) noexcept nogil
    cdef void stance(self, Stance* out) noexcept nogil
    cdef void restart(self) noexcept nogil
    cdef void forget(self) noexcept nogil

    cdef bint has_pelvis_rotation
    cdef void drop_plans(self) noexcept nogil
    cdef void land(self, int side) noexcept nogil
    cdef int swinging_foot(self) noexcept nogil
    cdef bint stands(self) noexcept nogil
    cdef float heading_spread(self) noexcept nogil
    cdef int choices(self, const Feet* feet, int side, const Plan* plan,
                     Footstep* out) noexcept nogil
    cdef bint weigh_swing(self, const Feet* feet, int side, Footstep* out) noexcept nogil
    cdef void add(self, Footstep* step, Alternatives* others) noexcept nogil
    cdef uint32_t reasons(self, int moving, const Feet* feet) noexcept nogil
