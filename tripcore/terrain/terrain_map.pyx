"""The rolling map of the ground around the wearer."""

from libc.math cimport NAN, fabs, isnan
from libc.stdint cimport int16_t, uint8_t, uint32_t
from libc.string cimport memset

from tripcore.body cimport Body
from tripcore.codes cimport CAMERA_COVERED, CAMERA_FROZEN, NO_FLOOR, NO_POSE
from tripcore.rigid cimport Pose
from tripcore.terrain.arguments cimport frame_of, pose_of
from tripcore.terrain.belt cimport Treadmill
from tripcore.terrain.columns cimport (ASSUMED_FLOOR, CELLS_PER_METRE, FLOOR, MAP_SIDE, RAISED,
                                       SUNKEN, UNSEEN, cell_of, in_window)
from tripcore.terrain.evidence cimport weigh
from tripcore.terrain.footing cimport Footing
from tripcore.terrain.frame cimport DepthFrame
from tripcore.terrain.grid cimport MAP_CELLS, ColumnGrid
from tripcore.terrain.ground cimport Ahead, look_ahead, seen_from
from tripcore.terrain.landmarks cimport find_landmarks
from tripcore.terrain.legs cimport LegMask
from tripcore.terrain.plane cimport Expected, PlaneFit
from tripcore.terrain.ramps cimport Ramps
from tripcore.terrain.relief cimport floor_under, noise_at
from tripcore.terrain.repeats cimport is_frozen
from tripcore.terrain.samples cimport Samples
from tripcore.terrain.survey cimport Survey
from tripcore.terrain.viewpoint cimport Viewpoint, find_heading

import numpy as np

CELL = 1.0 / CELLS_PER_METRE
UNSEEN_STATE, FLOOR_STATE, ASSUMED_STATE = UNSEEN, FLOOR, ASSUMED_FLOOR
RAISED_STATE, SUNKEN_STATE = RAISED, SUNKEN

cdef double WINDOW_AHEAD = 1.2      # m from the camera to the middle of the window
cdef double OWN_FEET = 0.5          # m around an ankle
cdef float HIDDEN_BY_TOES = 0.04    # m
cdef double CONFIRMED = 0.6         # m around a toe
cdef float HEADROOM = 0.12          # m under the camera; it sees what is higher only edge on
cdef float CEILINGS[2]              # m, the lowest and the highest
CEILINGS[:] = [0.3, 1.2]
cdef float BELT_CEILING = 0.64      # m; consoles and handrails are higher, and do not ride the belt
cdef double FURTHEST = 1e7          # m from the origin; cell numbers must fit 32 bits


cdef class TerrainMap:
    """`belt_rectangle` is (x0, y0, x1, y1) in the feed's frame."""

    def __init__(self, belt_rectangle=None):
        self.treadmill = Treadmill(belt_rectangle)

    def __cinit__(self):
        self.grid = ColumnGrid()
        self.columns = self.grid.columns
        self.treadmill = Treadmill(None)
        self.samples = Samples()
        self.plane = PlaneFit()
        self.footing = Footing()
        self.ramps = Ramps()
        self.legs = LegMask()
        self.survey = Survey(self.samples)

    cdef void clear(self) noexcept nogil:
        self.grid.forget(0, MAP_CELLS)
        self.footing.restart()
        self.ramps.restart()
        self.columns.ankle_z = self.grid.columns.ankle_z = NAN
        self.survey.restart()

    cdef void confirm(self, const double* toe) noexcept nogil:
        if not in_window(&self.columns, cell_of(toe[0]), cell_of(toe[1])) or not self.footing.known:
            self.grid.centre_on(toe[0], toe[1])
            self.columns = self.grid.columns
        self.grid.confirm_around(toe, CONFIRMED)

    cdef uint32_t merge(self, const DepthFrame* frame, const Pose* camera_to_ground,
                        const Body* wearer, const double* travel, double belt_speed) noexcept nogil:
        cdef Viewpoint view
        cdef uint32_t fault = self.look(frame, camera_to_ground, wearer)
        if fault or self.repeats.stale:
            return fault
        self.ramps.place(self.plane, &view)
        view.camera = self.plane.camera
        view.belt = self.treadmill.mapped_part(view.camera.position, travel)
        cdef double level = self.footing.find(self.plane, camera_to_ground.position[2], &view.belt,
                                              wearer, self.grid)
        if isnan(level):
            return NO_FLOOR
        if self.footing.rebased:
            self.ramps.forget_footprints()
        view.camera.position[2] -= level
        view.sole = self.footing.sole_height(wearer) if wearer else 0
        view.ceiling = min(max(view.camera.position[2] - HEADROOM, CEILINGS[0]),
                           BELT_CEILING if self.treadmill.present or belt_speed else CEILINGS[1])
        cdef int k
        if wearer:
            self.grid.columns.hidden_by_toes = (
                HIDDEN_BY_TOES if self.footing.is_underfoot(wearer) else -2 * HIDDEN_BY_TOES)
            self.grid.columns.ankle_z = self.footing.floor_z + self.footing.ankle_height
            self.meet(wearer)
        self.unmasked = wearer == NULL
        self.fill(frame, view, camera_to_ground, wearer)
        if self.treadmill.present:
            for k in range(self.survey.run_count):
                self.treadmill.assume_flat(&self.grid.cells, &self.survey.runs[k], &self.view,
                                           belt_speed)
        return 0

    cdef void fill(self, const DepthFrame* frame, Viewpoint view, const Pose* given,
                   const Body* wearer) noexcept nogil:
        self.move_to(&view)
        if wearer:
            self.legs.apply(self.samples, &self.view, wearer)
        self.survey.take(&self.columns)
        weigh(self.grid, self.survey)
        self.ramps.follow(self.survey.relief, &self.view, self.survey.only_frame)
        self.landmarks.count, self.footing.on_ramp = 0, self.ramps.is_bent(self.survey.relief)
        if not self.footing.on_ramp:  # a ramp would slide along as a landmark
            find_landmarks(self.samples, &self.survey.heights[1], &self.view, &self.landmarks)

    cdef void meet(self, const Body* wearer) noexcept nogil:
        cdef int foot
        if self.unmasked:
            for foot in range(2):
                self.grid.forget_raised_around(wearer.ankle[foot], OWN_FEET)
        self.unmasked = False

    cdef uint32_t look(self, const DepthFrame* frame, const Pose* camera,
                       const Body* wearer) noexcept nogil:
        """Sample the frame and fit its plane, or say why that is no use."""
        if not fabs(camera.position[0]) + fabs(camera.position[1]) < FURTHEST:
            return NO_POSE
        self.samples.take(frame)
        if self.samples.covered:
            return CAMERA_COVERED
        cdef Expected expected = self.footing.expected(wearer)
        if not self.plane.fit(self.samples, camera, &expected):
            return NO_FLOOR
        return CAMERA_FROZEN * is_frozen(&self.repeats, self.samples.fingerprint, camera,
                                         self.plane.noisy)

    cdef void move_to(self, const Viewpoint* view) noexcept nogil:
        self.view = view[0]
        find_heading(&view.camera, self.view.heading)
        self.grid.centre_on(view.camera.position[0] + WINDOW_AHEAD * self.view.heading[0],
                            view.camera.position[1] + WINDOW_AHEAD * self.view.heading[1])
        self.columns = self.grid.columns
        self.survey.lay_runs(&self.view, &self.columns)

    def add(self, depth, camera, camera_to_ground, ankles=None, travel=(0.0, 0.0)):
        """Merge one frame and return its fault reasons. `ankles` is (2, 3), in the ground frame."""
        image = camera.checked(depth)
        cdef DepthFrame frame = frame_of(image, camera)
        cdef Pose pose = pose_of(camera_to_ground)
        cdef double[2] travelled = travel
        cdef double belt_speed = self.treadmill.present
        cdef Body wearer
        if ankles is None:
            return self.merge(&frame, &pose, NULL, travelled, belt_speed)
        wearer.ankle, wearer.has, wearer.time = ankles, 0, 0
        wearer.toe = wearer.ankle
        return self.merge(&frame, &pose, &wearer, travelled, belt_speed)

    def add_only(self, depth, camera, camera_to_ground):
        """Forget everything, then `add` a frame that no other will follow."""
        self.clear()
        memset(&self.repeats, 0, sizeof(self.repeats))
        self.survey.only_frame = True
        try:
            return self.add(depth, camera, camera_to_ground)
        finally:
            self.survey.only_frame = False

    def ground_ahead(self):
        """From under the last frame's camera, as the fields of a Ground."""
        cdef Ahead ahead = look_ahead(&self.columns, self.ramps, self.ramps.camera,
                                      self.view.heading)
        return seen_from(&ahead, self.ramps.camera, self.view.heading)

    @property
    def floor_in_doubt(self):
        """With no feet to go by, another level than the one chosen might be the floor."""
        return bool(self.footing.in_doubt)

    @property
    def levels(self):
        """The heights of the last frame's level surfaces, above the floor."""
        cdef double plane = self.view.camera.position[2] - self.plane.camera.position[2]
        return [self.plane.levels[k].height + plane for k in range(self.plane.level_count)]

    @property
    def camera_to_floor(self):
        """The last frame's pose as corrected, with the floor at z = 0."""
        pose = np.eye(4)
        pose[:3, :3], pose[:3, 3] = self.view.camera.rotation, self.view.camera.position
        return pose

    def floor_noise(self, range_):
        """The standard deviation of the last frame's floor heights, this far from the camera."""
        return noise_at(self.survey.relief.near_noise, self.survey.relief.far_noise, range_)

    cdef object unrolled(self, values):
        return np.roll(values, (-self.columns.first[0], -self.columns.first[1]), (0, 1))

    @property
    def first(self):
        """The cell (i, j) at index [0, 0] of the arrays below, which are copies."""
        return (self.columns.first[0], self.columns.first[1])

    @property
    def floor_heights(self):
        """The last frame's local floor, in metres above z = 0 of `camera_to_floor`."""
        cdef float[:, ::1] heights = np.empty((MAP_SIDE, MAP_SIDE), np.float32)
        cdef const double* camera = self.view.camera.position
        cdef int i, j
        for i in range(MAP_SIDE):
            for j in range(MAP_SIDE):
                heights[i, j] = floor_under(
                    &self.survey.relief.floor[0][0], self.view.heading,
                    (self.columns.first[0] + i + 0.5) / CELLS_PER_METRE - camera[0],
                    (self.columns.first[1] + j + 0.5) / CELLS_PER_METRE - camera[1])
        return heights.base

    @property
    def evidence(self):
        """Each column's mean height and its standard deviation, in metres, whatever its state."""
        return (self.unrolled(<float[:MAP_SIDE, :MAP_SIDE]>&self.grid.cells.top[0]),
                self.unrolled(<float[:MAP_SIDE, :MAP_SIDE]>&self.grid.cells.spread[0]))

    @property
    def state(self):
        return self.unrolled(<uint8_t[:MAP_SIDE, :MAP_SIDE]>self.columns.state)

    @property
    def top_mm(self):
        return self.unrolled(<int16_t[:MAP_SIDE, :MAP_SIDE]>self.columns.top_mm)

    @property
    def spread_mm(self):
        return self.unrolled(<uint8_t[:MAP_SIDE, :MAP_SIDE]>self.columns.spread_mm)

    @property
    def occupancy(self):
        return self.unrolled(<uint32_t[:MAP_SIDE, :MAP_SIDE]>self.columns.occupancy)
