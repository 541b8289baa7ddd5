"""The rolling window of columns."""

from libc.math cimport NAN, fabs, fabsf, hypot
from libc.stdint cimport int16_t, int32_t, uint32_t
from libc.stdlib cimport abs
from libc.string cimport memset

from tripcore.terrain.columns cimport (ASSUMED_FLOOR, FLOOR, MAP_SIDE, MAT_MM, RAISED, SUNKEN,
                                       UNSEEN, cell_of, column_index, in_window)

cdef float SAME_LEVEL = 0.015   # m from a new floor, within which a column is part of it
cdef float CLEAR_DROP = 0.05    # m below it, from which an unsounded column is still a drop
cdef float MOST_LIFT = 0.05
cdef int NEAR_CELLS = 45


cdef inline int apart(int line, int other) noexcept nogil:
    """In cells, the short way round the window."""
    return min((line - other) & (MAP_SIDE - 1), (other - line) & (MAP_SIDE - 1))


cdef class ColumnGrid:
    def __cinit__(self):
        self.columns.state = self.cells.state
        self.columns.top_mm = self.cells.top_mm
        self.columns.spread_mm = self.cells.spread_mm
        self.columns.occupancy = self.cells.occupancy
        self.columns.mean_height = self.cells.top
        self.columns.position_spread, self.columns.ankle_z = 0.015, NAN
        self.forget(0, MAP_CELLS)       # touches every page now, not in the loop

    cdef void forget(self, int index, int count) noexcept nogil:
        memset(&self.cells.state[index], 0, count)
        memset(&self.cells.top_mm[index], 0, count * sizeof(int16_t))
        memset(&self.cells.spread_mm[index], 0, count)
        memset(&self.cells.occupancy[index], 0, count * sizeof(uint32_t))
        memset(&self.cells.lift[index], 0, count * sizeof(float))
        memset(&self.cells.spread[index], 0, count * sizeof(float))
        memset(&self.cells.change[index], 0, count * sizeof(float))
        memset(&self.cells.darkness[index], 0, count * sizeof(int))
        memset(&self.cells.top[index], 0, count * sizeof(float))
        memset(&self.cells.bottom[index], 0, count * sizeof(float))
        memset(&self.cells.deep_from[index], 0, count * sizeof(float))
        memset(&self.cells.underside[index], 0, count)

    cdef void centre_on(self, double x, double y) noexcept nogil:
        cdef int32_t* first = self.columns.first
        cdef int wanted[2]
        cdef int axis, line, i
        wanted[:] = [cell_of(x) - MAP_SIDE // 2, cell_of(y) - MAP_SIDE // 2]
        if max(abs(wanted[0] - first[0]), abs(wanted[1] - first[1])) >= MAP_SIDE:
            self.forget(0, MAP_CELLS)
            first[0], first[1] = wanted[0] & -ROLL_STEP, wanted[1] & -ROLL_STEP
        for axis in range(2):
            # The slack keeps a swaying wearer from rolling the window to and fro.
            while abs(wanted[axis] - first[axis]) > ROLL_STEP * 3 // 4:
                line = first[axis] - (ROLL_STEP if wanted[axis] < first[axis] else 0)
                first[axis] += ROLL_STEP if wanted[axis] > first[axis] else -ROLL_STEP
                if axis == 0:
                    self.forget(column_index(line, 0), ROLL_STEP * MAP_SIDE)
                else:
                    for i in range(MAP_SIDE):
                        self.forget(column_index(i, line), ROLL_STEP)

    cdef void forget_floor(self) noexcept nogil:
        cdef int k, hazard
        for k in range(MAP_CELLS):
            hazard = self.cells.state[k] >= RAISED
            self.cells.state[k] *= hazard
            self.cells.spread[k] *= hazard

    cdef void forget_raised_around(self, const double* place, double radius) noexcept nogil:
        cdef int x = cell_of(place[0]), y = cell_of(place[1]), reach = cell_of(radius), i, j
        for i in range(x - reach, x + reach + 1):
            for j in range(y - reach, y + reach + 1):
                if (in_window(&self.columns, i, j) and hypot(i - x, j - y) <= reach
                        and self.cells.state[column_index(i, j)] == RAISED):
                    self.forget(column_index(i, j), 1)

    cdef void confirm_around(self, const double* place, double radius) noexcept nogil:
        cdef int x = cell_of(place[0]), y = cell_of(place[1]), reach = cell_of(radius), i, j, index
        for i in range(x - reach, x + reach + 1):
            for j in range(y - reach, y + reach + 1):
                index = column_index(i, j)
                if (in_window(&self.columns, i, j) and hypot(i - x, j - y) < reach
                        and self.cells.state[index] == UNSEEN and self.cells.spread[index] == 0):
                    self.cells.state[index] = FLOOR

    cdef void rebase(self, double height, const double* place) noexcept nogil:
        cdef Cells* cells = &self.cells
        cdef bint mat = fabs(height) < 0.001 * MAT_MM, unsounded
        cdef float top
        cdef int k, state, x = cell_of(place[0]), y = cell_of(place[1])
        cdef int reach = NEAR_CELLS if fabs(height) < CLEAR_DROP else MAP_SIDE
        for k in range(MAP_CELLS):
            state = cells.state[k]
            if state and max(apart(k // MAP_SIDE, x), apart(k, y)) > reach:
                self.forget(k, 1)
                continue
            if state == UNSEEN or state == FLOOR and mat:  # a mat's far part may pass for floor
                cells.spread[k] *= state
                cells.lift[k] = cells.top[k] = cells.change[k] = 0
                continue
            unsounded = state == SUNKEN and not cells.bottom[k]
            top = <float>(0.001 * cells.top_mm[k] - height)
            if state == ASSUMED_FLOOR or unsounded and top > -CLEAR_DROP:
                self.forget(k, 1)
                continue
            top *= fabsf(top) > SAME_LEVEL
            cells.state[k] = FLOOR if top == 0 else RAISED if top > 0 else SUNKEN
            cells.top[k], cells.lift[k] = top, min(max(top, -MOST_LIFT), MOST_LIFT)
            cells.bottom[k] = 0 if unsounded else min(top, 0)
            cells.change[k] = cells.underside[k] = 0
            publish_column(cells, k)
