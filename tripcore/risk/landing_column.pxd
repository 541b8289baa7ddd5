# The `paper` check (Bobek et al. 2019): the map's column under the ankle's predicted landing spot.
# It needs no path, so it also serves a lab that predicts landing spots by itself.
from libc.string cimport memset

from tripcore.codes cimport BELT_ASSUMED_FLAT, UNSEEN_GROUND
from tripcore.gait.forecast cimport Swing
from tripcore.risk.finding cimport Finding
from tripcore.terrain.columns cimport (
    ASSUMED_FLOOR, RAISED, UNSEEN, Columns, cell_of, column_index, in_window,
)


cdef inline void check_landing_column(const Swing* swing, const Columns* columns,
                                      Finding* out) noexcept nogil:
    cdef int i = cell_of(swing.landing[0]), j = cell_of(swing.landing[1])
    cdef int state = columns.state[column_index(i, j)] if in_window(columns, i, j) else UNSEEN
    memset(out, 0, sizeof(Finding))
    if state == UNSEEN:
        out.ground = UNSEEN_GROUND
    elif state == ASSUMED_FLOOR:
        out.ground = BELT_ASSUMED_FLAT
    elif state >= RAISED:
        out.probability = 1
        out.contact_in = max(swing.landing_in, 0)
        out.height = columns.top_mm[column_index(i, j)] * 0.001
        out.position[:] = [swing.landing[0], swing.landing[1]]
