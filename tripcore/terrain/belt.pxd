# A treadmill's belt: only what lies on it is mapped, and belt that has yet to emerge is flat.
# A belt that stands still brings none.
from libc.stdint cimport uint32_t

from tripcore.body cimport Body
from tripcore.gait.forecast cimport Forecast
from tripcore.terrain.grid cimport Cells
from tripcore.terrain.survey cimport Run
from tripcore.terrain.viewpoint cimport Belt, Viewpoint

cdef class Treadmill:
    cdef bint present
    cdef double low[2]          # the rectangle, in the feed's frame
    cdef double high[2]

    # The part that is mapped: less a margin, so that an error of pose brings no rail onto it.
    cdef Belt mapped_part(self, const double* camera_in_ground, const double* travel) noexcept nogil
    # Call once the run's evidence has been weighed.
    cdef void assume_flat(self, Cells* cells, const Run* run, const Viewpoint* view,
                          double speed) noexcept nogil
    # BELT_MISMATCH if the wearer, in the feed's frame, has left the rectangle; or 0.
    cdef uint32_t check_feet(self, const Body* feed) noexcept nogil
    # UNSEEN_GROUND if the next toe lands beyond it, where no belt has come yet; or 0.
    cdef uint32_t overstep(self, const Forecast* forecast, const double* travel,
                           const double* velocity) noexcept nogil
    # Whether a point of the feed's frame is over the rectangle, or within `margin` of it.
    cdef bint holds(self, double x, double y, double margin) noexcept nogil
