"""Follows the belt, so that everything else can work as if overground."""

from libc.math cimport exp, hypot, sqrt

from tripcore.body cimport HAS_PELVIS, HAS_TOES
from tripcore.codes cimport BELT_MISMATCH
from tripcore.gait.geometry cimport distance

from tripcore.errors import InputError

cdef double MAX_SPEED = 5.0         # m/s
cdef double SPACING = 0.012         # s between kept samples, at least
cdef double WINDOW = 0.155          # s: about as long as a fast walker's foot lies flat
cdef double BRIEF = 0.1             # s, the memories of the two averages
cdef double LASTING = 4.0
cdef double CHANGE = 0.06           # m/s between them that means a new belt speed
cdef double LEVEL = 0.04            # m between two ankles on one floor
cdef double NOISE_MEMORY = 1.0      # s
cdef double TRAVELLING = 1.0        # s, the memory of where the wearer was
cdef double CREEP = 0.014           # share of the speed at which a flat foot's ankle rolls forward
cdef double PATIENCE = 0.25         # s for which a given velocity may be contradicted


cdef inline void add(Average* average, double fade, const double* velocity,
                     double weight) noexcept nogil:
    cdef int axis
    average.weight = average.weight * fade + weight
    if weight > 0:
        for axis in range(2):
            average.velocity[axis] += (
                (velocity[axis] - average.velocity[axis]) * weight / average.weight)


cdef double flatness(Track* track, double noise) noexcept nogil:
    """1 for a level straight line, 0 for a swing, as far as the feed's noise lets them be told."""
    cdef double climb = track.velocity[2] ** 2, climb_noise = noise * track.velocity_noise
    cdef double bend_noise = 3 * noise / track.count
    cdef int axis
    if (climb > 0.1 ** 2 + 4 * climb_noise or track.curvature > 0.002 ** 2 + 2 * bend_noise
            or track.scatter > 0.008 ** 2 + 5 * noise):
        return 0
    cdef double unrest = (1 + climb / (0.02 ** 2 + 2 * climb_noise)
                          + track.curvature / (0.0005 ** 2 + 2 * bend_noise))
    for axis in range(2):  # a foot that the suit's model pins to the floor does not creep
        track.velocity[axis] *= 1 + CREEP * min((unrest - 1) / 0.03, 1)
    return 1 / (unrest * unrest)


cdef class GroundFrame:
    """`belt_velocity` is (x, y) in m/s in the feed's frame, or None to estimate it."""

    def __init__(self, belt_velocity=None):
        cdef double velocity[2]
        if belt_velocity is not None:
            velocity[0], velocity[1] = belt_velocity
            if not hypot(velocity[0], velocity[1]) <= MAX_SPEED:
                raise InputError(f"the belt's speed must be at most {MAX_SPEED:g} m/s")
            self.set_velocity(velocity)

    cdef uint32_t advance(self, const Body* feed, Body* ground) noexcept nogil:
        cdef double elapsed = feed.time - self.last_time if self.count else 0
        cdef double seen[2]
        cdef int axis, foot
        self.last_time = feed.time
        if self.count == 0 or feed.time - self.times[(self.count - 1) % RECENT] >= SPACING:
            self.watch_feet(feed)
        for axis in range(2):
            seen[axis] = self.lasting.velocity[axis] if self.moving else 0
            if not self.given:
                self.velocity[axis] = seen[axis]
            self.travel[axis] -= self.velocity[axis] * elapsed

        ground[0] = feed[0]
        for axis in range(2):
            for foot in range(2):
                ground.ankle[foot][axis] += self.travel[axis]
                if ground.has & HAS_TOES:
                    ground.toe[foot][axis] += self.travel[axis]
            if ground.has & HAS_PELVIS:
                ground.pelvis[axis] += self.travel[axis]

        if (self.given and self.shown
                and distance(seen, self.velocity) > 0.08 + 0.05 * hypot(seen[0], seen[1])
                and distance(self.lasting.velocity, self.velocity) > 0.08):
            self.contradicted_for += elapsed
        else:
            self.contradicted_for = 0
        return BELT_MISMATCH if self.contradicted_for > PATIENCE else 0

    cdef void restart(self) noexcept nogil:
        self.count = 0

    cdef double speed(self) noexcept nogil:
        return hypot(self.velocity[0], self.velocity[1])

    cdef void set_velocity(self, const double* velocity) noexcept nogil:
        self.given = velocity != NULL
        self.settled = self.given or self.shown
        self.contradicted_for = 0
        if self.given:
            self.velocity[:] = [velocity[0], velocity[1]]

    cdef void watch_feet(self, const Body* feed) noexcept nogil:
        cdef double elapsed = feed.time - self.times[(self.count - 1) % RECENT] if self.count else 0
        cdef Track tracks[2]
        cdef double weights[2]
        cdef double middle[2]
        cdef double speed, doubt
        cdef int foot, axis
        self.times[self.count % RECENT] = feed.time
        for foot in range(2):
            for axis in range(3):
                self.ankles[self.count % RECENT][foot][axis] = feed.ankle[foot][axis]
        for axis in range(2):
            middle[axis] = (feed.ankle[0][axis] + feed.ankle[1][axis]) / 2
            self.place[axis] += (middle[axis] - self.place[axis]) * (
                min(elapsed / TRAVELLING, 1) if self.count else 1)
        self.count = self.count + 1 if self.count < 2 * RECENT else RECENT + 1

        if not (self.fit_track(0, &tracks[0]) and self.fit_track(1, &tracks[1])):
            return
        self.noise_weight = min(self.noise_weight + elapsed, NOISE_MEMORY)
        self.noise += (min(tracks[0].residual, tracks[1].residual) - self.noise) * min(
            elapsed / self.noise_weight, 1)
        cdef double jitter = sqrt(self.noise * tracks[0].velocity_noise)  # m/s
        cdef double change = CHANGE + 3 * jitter
        for foot in range(2):
            weights[foot] = flatness(&tracks[foot], self.noise)
            if feed.ankle[foot][2] > feed.ankle[1 - foot][2] + LEVEL:
                weights[foot] = 0
        # A slow, flat swing is level and straight too, but only one foot keeps to the known belt.
        for foot in range(2):
            if feed.ankle[1 - foot][2] < feed.ankle[foot][2] + LEVEL and (
                    distance(tracks[foot].velocity, self.velocity)
                    > distance(tracks[1 - foot].velocity, self.velocity) + change):
                weights[foot] = 0
        foot = weights[1] > weights[0]
        add(&self.brief, exp(-elapsed / BRIEF), tracks[foot].velocity, weights[foot] * elapsed)
        add(&self.lasting, exp(-elapsed / LASTING), tracks[foot].velocity, weights[foot] * elapsed)
        if weights[foot] == 0:
            return
        # A foot that is barely flat must not overrule many that were.
        if (distance(self.brief.velocity, self.lasting.velocity) > change
                and self.brief.weight / BRIEF > 0.2 * self.lasting.weight / LASTING):
            self.lasting = self.brief
        # Overground the velocity is exactly zero. The less evidence, the more it takes to leave it.
        speed = hypot(self.lasting.velocity[0], self.lasting.velocity[1])
        doubt = 0.15 / (1 + self.lasting.weight / 0.03) + 0.25 / (1 + self.lasting.weight / 0.0005)
        doubt += 3 * jitter / sqrt(1 + self.lasting.weight / WINDOW)
        if not self.moving:  # a belt keeps its wearer in place; one who travels may slide a foot
            doubt += 0.6 * distance(middle, self.place) / TRAVELLING
        self.moving = speed > (0.05 if self.moving else 0.07) + doubt
        self.shown |= self.moving or speed < 0.12
        self.settled = self.given or self.shown

    cdef bint fit_track(self, int foot, Track* out) noexcept nogil:
        """False if too few samples are recent."""
        cdef double ages[RECENT]
        cdef double bends[RECENT]
        cdef double slope[3]
        cdef double mean_age = 0, spread = 0, skew = 0, bend_norm = 0, curvature = 0, scatter = 0
        cdef double offset, total, squares, along, bent
        cdef int newest = self.count - 1, n = 0, i, axis
        while n < min(self.count, RECENT):
            ages[n] = self.times[(newest - n) % RECENT] - self.times[newest % RECENT]
            if ages[n] < -WINDOW:
                break
            mean_age += ages[n]
            n += 1
        if n < 4 or ages[n - 1] > -0.7 * WINDOW:
            return False
        for i in range(n):
            ages[i] -= mean_age / n
            spread += ages[i] ** 2
            skew += ages[i] * ages[i] * ages[i]
        for i in range(n):
            bends[i] = ages[i] ** 2 - spread / n - ages[i] * skew / spread
            bend_norm += bends[i] ** 2
        for axis in range(3):
            total = squares = along = bent = 0
            for i in range(n):
                offset = (self.ankles[(newest - i) % RECENT][foot][axis]
                          - self.ankles[newest % RECENT][foot][axis])
                total += offset
                squares += offset * offset
                along += offset * ages[i]
                bent += offset * bends[i]
            slope[axis] = along / spread
            curvature += bent * bent / bend_norm / n
            scatter += (squares - total * total / n - along * slope[axis]) / n
        out.velocity, out.curvature, out.scatter, out.count = slope, curvature, scatter, n
        out.residual = max(scatter - curvature, 0) * n / (3 * (n - 3))
        out.velocity_noise = 1 / spread
        return True
