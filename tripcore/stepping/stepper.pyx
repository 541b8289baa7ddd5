"""The steps that may come next."""

from libc.math cimport atan2f, cosf, expf, fabsf, hypotf, sinf, sqrtf
from libc.string cimport memset

from tripcore.body cimport HAS_PELVIS_ROTATION, LEFT, RIGHT
from tripcore.codes cimport GAIT_UNPREDICTABLE, STANDING
from tripcore.gait.forecast cimport ACROSS, ALONG, MAX_ALTERNATIVES, SOLE_POINTS, Swing
from tripcore.gait.geometry cimport distance, wrapped
from tripcore.rigid cimport Pose, pose_from
from tripcore.stepping.footprints cimport ANKLE, RESTING, SWINGING, Foot
from tripcore.stepping.footstep cimport condition_step
from tripcore.stepping.heading cimport find_heading, note_move, yaw_of
from tripcore.stepping.pattern cimport (Estimate, Move, curve_at, learn_step, place_of,
                                        side_by_side, spread_of, start_pattern)
from tripcore.stepping.plan cimport NO_FOOT, impossible_value

cdef enum:
    CHOICES = 4                 # of one foot: passing, closing or turning, repeating, any other

cdef struct Rules:
    float trigger               # s from a verdict to the earliest lift of a resting foot
    float least_passing         # probability that a step passes, however often the foot closed
    float least_choice          # a rarer one is not judged
    float unforeseen            # probability that a swing is none of the choices
    float plan_spread[3]        # m by which an exoskeleton misses its plan, on each axis
    float seen_share            # of a swing's time, from stirring to landing
    float shortest              # m, of a stride
    float widest                # m between the ankles, one before the other
    float on_the_spot, turn     # m and rad, of a step that turns
    float backward              # m; a longer step back is not predicted
    float overlap               # m that a foot may go while the other has yet to land
    float pause                 # s with both feet at rest that mean standing

cdef Rules RULES = Rules(
    trigger=0.1, least_passing=0.2, least_choice=0.15, unforeseen=0.01,
    plan_spread=[0.015, 0.012, 0.005], seen_share=0.88, shortest=0.05, widest=0.7, backward=0.15,
    on_the_spot=0.15, turn=0.6, overlap=0.3, pause=0.3)


cdef inline float ahead_of(const Feet* feet, int side) noexcept nogil:
    """How far the other ankle is ahead of this one."""
    return ((feet.ankle[1 - side][0] - feet.ankle[side][0]) * feet.ahead[0]
            + (feet.ankle[1 - side][1] - feet.ankle[side][1]) * feet.ahead[1])


cdef inline void aim(Footstep* step, const float* ahead, float along, float across) noexcept nogil:
    step.stride = hypotf(along, across)
    if step.stride < 1e-3:
        step.stride = along = 1e-3
        across = 0
    step.direction[:] = [(along * ahead[0] - across * ahead[1]) / step.stride,
                         (along * ahead[1] + across * ahead[0]) / step.stride]


cdef void take(Feet* feet, const Swing* swing, float turn) noexcept nogil:
    """The feet once that swing has landed."""
    cdef float cosine = cosf(turn / 2), sine = sinf(turn / 2)
    feet.ankle[swing.foot] = swing.landing
    feet.spread[swing.foot] = sqrtf((swing.landing_cov[0][0] + swing.landing_cov[1][1]) / 2)
    feet.yaw[swing.foot] += turn
    feet.ahead[:] = [feet.ahead[0] * cosine - feet.ahead[1] * sine,
                     feet.ahead[1] * cosine + feet.ahead[0] * sine]
    feet.free_in = max(swing.landing_in, RULES.trigger)


cdef void spread_over(const Footstep* steps, int count, Swing* swing) noexcept nogil:
    """The landing of the first, which is `swing`, gets the spread of them all about it."""
    cdef float total = steps[0].weight, share, ahead, across
    cdef float away[2]
    cdef const Footstep* step
    cdef int index, row, column
    for index in range(1, count):
        step = &steps[index]
        total += step.weight
        share = step.weight / max(total, <float>1e-20)
        ahead, across = step.spread[ALONG] ** 2, step.spread[ACROSS] ** 2
        for row in range(2):
            away[row] = step.start[row] + step.stride * step.direction[row] - swing.landing[row]
        for row in range(2):
            for column in range(2):
                swing.landing_cov[row][column] += share * (
                    away[row] * away[column] + across * (row == column)
                    + (ahead - across) * step.direction[row] * step.direction[column]
                    - swing.landing_cov[row][column])


cdef void likeliest_first(Footstep* steps, int count) noexcept nogil:
    cdef int index
    for index in range(1, count):
        if steps[index].weight > steps[0].weight:
            steps[0], steps[index] = steps[index], steps[0]


cdef class Stepper:
    def __init__(self):
        self.footprints = Footprints()
        self.paths = StepPaths()
        self.restart()

    cdef void restart(self) noexcept nogil:
        """After a break, it may be another wearer."""
        self.forget()
        self.footprints.restart()
        memset(&self.heading, 0, sizeof(Heading))
        self.drop_plans()

    cdef void drop_plans(self) noexcept nogil:
        self.plan.foot = self.under_way[LEFT].foot = self.under_way[RIGHT].foot = NO_FOOT
        self.plan.number = 0

    cdef void forget(self) noexcept nogil:
        start_pattern(&self.pattern)

    cdef void observe(self, const Body* body) noexcept nogil:
        cdef Pose pelvis
        cdef int side
        self.footprints.observe(body)
        self.has_pelvis_rotation = body.has & HAS_PELVIS_ROTATION
        if self.has_pelvis_rotation and not self.footprints.shows_yaw:
            pelvis = pose_from(body.pelvis, body.pelvis_rotation)
            self.heading.trunk = atan2f(-pelvis.rotation[0][1], pelvis.rotation[1][1])
            self.heading.has_trunk = True
        for side in range(2):
            if self.footprints.feet[side].landed:
                self.land(side)
            elif self.plan.foot == side and self.footprints.feet[side].state == SWINGING:
                self.under_way[side] = self.plan
        find_heading(&self.heading, self.footprints.feet, self.footprints.shows_yaw)

    cdef void face(self, const float* heading) noexcept nogil:
        if not self.has_pelvis_rotation:
            self.heading.trunk, self.heading.has_trunk = atan2f(heading[1], heading[0]), True

    cdef void land(self, int side) noexcept nogil:
        """The heading is still that from before the landing."""
        cdef const Foot* foot = &self.footprints.feet[side]
        cdef const double* start = foot.origin[ANKLE]
        cdef const double* other = self.footprints.feet[1 - side].footprint[ANKLE]
        cdef float cosine = cosf(self.heading.angle), sine = sinf(self.heading.angle)
        cdef float x = foot.footprint[ANKLE][0] - start[0], y = foot.footprint[ANKLE][1] - start[1]
        cdef Move move = Move(x * cosine + y * sine, y * cosine - x * sine, 0)
        if self.footprints.shows_yaw:
            move.turn = wrapped(yaw_of(foot.footprint) - yaw_of(foot.origin))
        if self.footprints.shows_yaw or self.heading.has_course or self.heading.has_trunk:
            learn_step(&self.pattern, foot, side, move,
                       (other[0] - start[0]) * cosine + (other[1] - start[1]) * sine,
                       self.footprints.shows_yaw, self.assisted[side])
        note_move(&self.heading, x, y)
        self.assisted[side], self.under_way[side].foot = False, NO_FOOT
        if self.plan.foot == side:
            self.plan.foot, self.plan.number = NO_FOOT, 0

    cdef void set_plan(self, const Plan* plan) noexcept nogil:
        if plan.foot in (LEFT, RIGHT) and not impossible_value(plan):
            self.plan = plan[0]
            if self.footprints.feet[plan.foot].state == SWINGING:
                self.under_way[plan.foot] = plan[0]
        else:
            self.drop_plans()

    cdef const Plan* plan_of(self, int side) noexcept nogil:
        return &self.under_way[side] if self.footprints.feet[side].state == SWINGING else &self.plan

    cdef int swinging_foot(self) noexcept nogil:
        """The one that lands first, or NO_FOOT."""
        cdef const Foot* feet = self.footprints.feet
        if feet[LEFT].state == SWINGING and feet[RIGHT].state == SWINGING:
            return feet[RIGHT].stirred_at < feet[LEFT].stirred_at
        if feet[LEFT].state == SWINGING or feet[RIGHT].state == SWINGING:
            return feet[RIGHT].state == SWINGING
        return NO_FOOT

    cdef bint stands(self) noexcept nogil:
        cdef const Foot* feet = self.footprints.feet
        return self.footprints.now - max(feet[LEFT].landed_at, feet[RIGHT].landed_at) > RULES.pause

    cdef float heading_spread(self) noexcept nogil:
        """Of a step that goes as the feet point."""
        return hypotf(self.heading.doubt,
                      0 if self.footprints.shows_yaw else spread_of(&self.pattern.veer))

    cdef int choices(self, const Feet* feet, int side, const Plan* plan,
                     Footstep* out) noexcept nogil:
        """The steps that this foot may take, with their probabilities. There is always one."""
        cdef const Pattern* usual = &self.pattern
        cdef float behind = ahead_of(feet, side), along
        cdef float closes = usual.closes if behind > side_by_side() else 0
        cdef bint leads = behind < -side_by_side()
        cdef bint standing = self.stands() and self.swinging_foot() != 1 - side
        cdef bint resting = self.swinging_foot() == NO_FOOT
        cdef Move opening = Move(0, 0, RULES.turn if side == LEFT else -RULES.turn)
        cdef const Estimate* length
        cdef Footstep step
        cdef int count = 0, closing
        step.foot, step.start, step.start_spread = side, feet.ankle[side], feet.spread[side]
        step.yaw, step.turn, step.rise = feet.yaw[side], 0, 0
        step.start_in, step.place, step.weight = feet.free_in, -1, 1
        if plan != NULL and plan.foot == side:
            aim(&step, feet.ahead, behind + plan.length, plan.width)
            step.rise = feet.ankle[1 - side][2] + plan.rise - step.start[2]
            step.spread[ALONG] = hypotf(RULES.plan_spread[0], feet.spread[1 - side])
            step.spread[ACROSS] = hypotf(RULES.plan_spread[1], step.stride * self.heading_spread())
            step.duration, step.log_duration_spread = RULES.seen_share * plan.duration, 0.1
            step.clearance, step.clearance_spread = plan.clearance, RULES.plan_spread[2]
            out[0] = step
            # A plan tells no yaw, and a foot that goes nowhere is lifted to turn.
            if not (resting and step.stride < RULES.on_the_spot):
                return 1
            step.spread[ALONG] = step.spread[ACROSS] = 0.02 + step.stride / 2
            aim(&step, feet.ahead, 0, 0)
            out[1] = out[2] = step
            out[1].turn, out[2].turn = RULES.turn, -RULES.turn
            return 3

        step.duration = expf(usual.log_duration.mean)
        step.log_duration_spread = spread_of(&usual.log_duration)
        step.clearance, step.clearance_spread = usual.clearance.mean, spread_of(&usual.clearance)
        for closing in range(1 + (closes > 0)):
            length = &usual.closing if closing else &usual.length
            along = behind + length.mean
            if leads and standing:
                along = max(along, min(length.mean, behind + RULES.widest))
            along = max(along, <float>0)
            aim(&step, feet.ahead, along, usual.veer.mean * along)
            step.rise = along * (self.grade[0] * feet.ahead[0] + self.grade[1] * feet.ahead[1])
            step.spread[ALONG] = hypotf(spread_of(length), feet.spread[1 - side])
            step.spread[ACROSS] = max(along, <float>0.3) * hypotf(spread_of(&usual.veer),
                                                                  self.heading.doubt)
            step.weight = closes if closing else max(1 - closes, RULES.least_passing)
            # In walking, a foot that already leads by a whole step has nowhere to go.
            step.weight *= 1 if along + spread_of(length) > 2 * RULES.shortest else RULES.unforeseen
            out[count] = step
            count += 1
        if usual.repeats[side] or usual.repeats[1 - side]:
            repeat_move(&step, feet, &usual.last[side if usual.repeats[side] else 1 - side])
            out[count] = step
            count += 1
        if resting and fabsf(behind) <= side_by_side():  # a turn opens with the foot on its side
            repeat_move(&step, feet, &opening)
            step.weight = RULES.least_choice
            out[count] = step
            count += 1
        likeliest_first(out, count)
        return count

    cdef bint weigh_swing(self, const Feet* feet, int side, Footstep* out) noexcept nogil:
        """The choices of a swing under way, with their probabilities; the likeliest two lead.

        True if it is probably none that was foreseen.
        """
        cdef const Foot* foot = &self.footprints.feet[side]
        cdef int count = self.choices(feet, side, &self.under_way[side], out), index
        cdef Footstep* other = &out[count]
        cdef float total = 0, turned = 0
        other[0] = out[0]
        aim(other, [1, 0], foot.point[ANKLE][0] - other.start[0],
            foot.point[ANKLE][1] - other.start[1])
        other.weight = RULES.unforeseen * 0.03 / (0.03 + 0.2 * other.stride)  # in any direction
        other.spread[:] = [0.4, 0.03]
        other.log_duration_spread = 0.6
        if self.footprints.shows_yaw:
            turned = wrapped(yaw_of(foot.point) - feet.yaw[side])
        other.turn = 2 * turned
        for index in range(count + 1):
            condition_step(&out[index], foot, self.footprints.now - foot.stirred_at,
                           &self.pattern.shape, self.footprints.speed_noise)
            total += out[index].weight
            if fabsf(turned) > fabsf(out[index].turn) or index == count and out[index].place > 20:
                out[index].turn = turned
        for index in range(count + 1):
            out[index].weight = out[index].weight / total if total > 0 else index == count
        cdef bint unforeseen = other.weight > 0.5
        likeliest_first(out, count + 1)
        likeliest_first(out + 1, count)
        return unforeseen

    cdef void forecast(self, const Forecast* walking, Forecast* out,
                       Alternatives* others) noexcept nogil:
        cdef const Foot* foot = self.footprints.feet
        cdef Footstep steps[CHOICES]
        cdef Feet feet, later
        cdef int moving = self.swinging_foot(), first, side, index, count
        cdef bint judged, plan_waits = False
        for side in range(2):
            feet.ankle[side], feet.spread[side] = foot[side].footprint[ANKLE], 0
        feet.yaw, feet.free_in = self.heading.yaw, RULES.trigger
        feet.ahead[:] = [cosf(self.heading.angle), sinf(self.heading.angle)]
        out.time, out.count, others.count = self.footprints.now, 0, 0
        out.reasons = self.reasons(moving, &feet)
        if out.reasons & GAIT_UNPREDICTABLE:
            return

        first = first_foot(self, &feet) if moving == NO_FOOT else 1 - moving
        if moving != NO_FOOT:
            memset(steps, 0, sizeof(steps))
            # A plan that this swing does not follow may be meant for the foot's next.
            plan_waits = self.weigh_swing(&feet, moving, steps) and self.plan.foot == moving
            self.paths.make(&steps[0], &self.pattern, &foot[moving], &out.swings[0])
            count = CHOICES
            for index in range(walking.count * (self.under_way[moving].foot == NO_FOOT)):
                if walking.swings[index].foot == moving and walking.swings[index].under_way:
                    out.swings[0], count = walking.swings[index], 1
            if count > 1 and steps[1].weight > RULES.unforeseen:
                self.add(&steps[1], others)
            take(&feet, &out.swings[0], steps[0].turn)
            spread_over(steps, count, &out.swings[0])
            out.count = 1

        for side in range(2):
            # A plan is the one step that is judged, but for the other foot's once that stirs.
            judged = self.plan.foot == NO_FOOT or plan_waits or side != moving and (
                self.plan.foot == side or foot[side].state != RESTING)
            count = self.choices(&feet, side, &self.plan if side != moving or plan_waits else NULL,
                                 steps)
            for index in range(count):
                if side == first and index == 0:
                    self.paths.make(&steps[0], &self.pattern, &foot[side], &out.swings[out.count])
                    later, out.swings[out.count].weight = feet, judged
                    take(&later, &out.swings[out.count], steps[0].turn)
                    spread_over(steps, count, &out.swings[out.count])
                    out.count += 1
                elif judged and steps[index].weight >= RULES.least_choice:
                    steps[index].weight = 1
                    self.add(&steps[index], others)
        if moving == NO_FOOT:  # advice and the verdict need a step of each foot
            self.choices(&later, 1 - first, NULL, steps)
            steps[0].weight = 0
            self.paths.make(&steps[0], &self.pattern, &foot[1 - first], &out.swings[1])
            out.count = 2

    cdef void add(self, Footstep* step, Alternatives* others) noexcept nogil:
        if others.count < MAX_ALTERNATIVES:
            self.paths.make(step, &self.pattern, &self.footprints.feet[step.foot],
                            &others.swings[others.count])
            others.count += 1

    cdef uint32_t reasons(self, int moving, const Feet* feet) noexcept nogil:
        cdef const Foot* foot = self.footprints.feet
        if moving == NO_FOOT:
            return STANDING * self.stands()
        cdef const double* ankle = foot[moving].point[ANKLE]
        cdef float onward = ((ankle[0] - feet.ankle[moving][0]) * feet.ahead[0]
                             + (ankle[1] - feet.ankle[moving][1]) * feet.ahead[1])
        return GAIT_UNPREDICTABLE * (
            onward < -RULES.backward and self.under_way[moving].foot == NO_FOOT
            or distance(foot[1 - moving].point[ANKLE], feet.ankle[1 - moving]) > RULES.overlap)

    cdef void stance(self, Stance* out) noexcept nogil:
        cdef const Pattern* usual = &self.pattern
        cdef int point
        out.heading[:] = [cosf(self.heading.angle), sinf(self.heading.angle)]
        out.heading_spread = self.heading_spread()
        out.yaw[:] = [wrapped(self.heading.yaw[LEFT] - self.heading.angle),
                      wrapped(self.heading.yaw[RIGHT] - self.heading.angle)]
        for point in range(SOLE_POINTS):
            out.sole[point] = usual.clearance.mean * curve_at(
                usual.shape.height, place_of(&usual.shape, <float>point / (SOLE_POINTS - 1)))


cdef void repeat_move(Footstep* step, const Feet* feet, const Move* move) noexcept nogil:
    aim(step, feet.ahead, move.along, move.across)
    step.spread[ALONG] = step.spread[ACROSS] = 0.02 + 0.2 * step.stride
    step.turn, step.rise, step.weight = move.turn, 0, 0.9


cdef int first_foot(Stepper stepper, const Feet* feet) noexcept nogil:
    """The likelier of two resting feet to go first."""
    cdef const Foot* foot = stepper.footprints.feet
    if foot[LEFT].state != foot[RIGHT].state and stepper.plan.foot == NO_FOOT:
        return foot[RIGHT].state != RESTING
    if stepper.plan.foot != NO_FOOT:
        return stepper.plan.foot
    if fabsf(ahead_of(feet, LEFT)) > side_by_side():
        return LEFT if ahead_of(feet, LEFT) > 0 else RIGHT
    return LEFT if stepper.pattern.left_leads >= 0.5 else RIGHT
