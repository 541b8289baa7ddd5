# The tick. A sample goes through the feed check, into the ground frame and to the predictor and
# the stepper; a depth frame is located and merged into the map; a decision checks a forecast
# against the map: the predictor's in steady walking, else the stepper's.
# Live runs, replays and the Python API all come through `apply`, which allocates nothing.
from libc.stdint cimport int32_t, uint16_t, uint32_t

from tripcore.body cimport Body
from tripcore.controller.ankle_check cimport AnkleCheck
from tripcore.controller.axes_check cimport AxesCheck
from tripcore.controller.cross_check cimport CrossCheck
from tripcore.controller.events cimport COMMAND_CODES, Command, Event, Verdict
from tripcore.controller.feed_check cimport FeedCheck
from tripcore.gait.forecast cimport Forecast
from tripcore.gait.ground_frame cimport GroundFrame
from tripcore.gait.predictor cimport Predictor
from tripcore.pose.locator cimport Locator
from tripcore.risk.monitor cimport Monitor
from tripcore.stepping.plan cimport Plan
from tripcore.stepping.stepper cimport Stepper
from tripcore.terrain.ground cimport Ahead
from tripcore.terrain.terrain_map cimport TerrainMap


cdef class Core:
    cdef FeedCheck feed
    cdef AnkleCheck ankles
    cdef AxesCheck axes
    cdef CrossCheck cross_check
    cdef GroundFrame ground
    cdef readonly Predictor predictor   # None: forecasts come from another computer
    cdef Stepper stepper
    cdef readonly Locator locator
    cdef readonly TerrainMap terrain
    cdef Monitor monitor

    cdef Body ground_body           # the newest accepted sample, in the ground frame
    cdef Forecast forecast          # the predictor's, in the ground frame
    cdef Forecast judged            # that or the stepper's, bent to the ground
    cdef Ahead ahead                # the ground, as of the newest merged frame
    cdef double edge[2]             # the last step or stair in it; NaN before the first
    cdef bint forecast_is_due       # a sample came after the forecast was made
    cdef uint32_t motion_faults     # what the belt, ankle and axes checks said of that sample
    cdef uint32_t feed_faults       # at the last decision
    cdef uint32_t frame_faults      # why the newest depth frame could not be merged
    cdef bint has_depth
    cdef double depth_taken         # s, host clock, of the newest merged frame

    cdef int32_t profile_count
    cdef int32_t walker
    cdef Command command            # the last one
    cdef bint command_accepted
    cdef long long obeyed[COMMAND_CODES]    # the number of each kind's last; -1 before the first
    cdef Plan plan                  # the last one, whether or not it is still in force

    # `pixels` is read for a DEPTH event only.
    cdef void apply(self, Event* event, const uint16_t* pixels) noexcept nogil
    # The predictor's forecast at the last decision, in the feed's frame as of the newest sample.
    cdef void export_forecast(self, Forecast* out) noexcept nogil

    cdef void observe(self, const Event* event) noexcept nogil
    cdef void merge(self, const Event* event, const uint16_t* pixels) noexcept nogil
    cdef void import_forecast(self, const Forecast* forecast) noexcept nogil
    cdef bint obey(self, const Command* command) noexcept nogil
    cdef void decide(self, double now, Verdict* verdict) noexcept nogil
    cdef uint32_t choose_forecast(self) noexcept nogil
    cdef void find_toes(self, double[2][2] toes, float* heading) noexcept nogil
    cdef bint confirm_ground(self) noexcept nogil
    cdef void measure_free_lengths(self, Verdict* verdict) noexcept nogil
    cdef uint32_t camera_faults(self, double now) noexcept nogil
    cdef void restart(self) noexcept nogil
    cdef void restart_gait(self) noexcept nogil
