"""When step advice is given, held and withdrawn."""

from libc.math cimport INFINITY
from libc.string cimport memset

from tripcore.gait.forecast cimport ACROSS, ALONG, PATH_POINTS, UP, Swing
from tripcore.gait.geometry cimport distance
from tripcore.risk.blocks cimport cover
from tripcore.risk.course cimport STEPS, Step
from tripcore.risk.planner cimport Move
from tripcore.risk.shoe cimport moves_toes_first
from tripcore.risk.strip cimport gather, to_ground

cdef int WORK = 160                 # of the planner in one tick; about 20 ns each
cdef int MAP_EVERY = 4              # ticks; reading the map takes the place of planning
cdef int TICKS_TO_ADVISE = 3        # of planning before a change is given out
cdef int TICKS_TO_STOP = 8          # ... before the search is given up
cdef float SAFE = 0.3               # standard deviations of margin
cdef float HOPELESS = -1.5          # ... once it is too late to stop, when a try is still better
cdef float LAST_STOP = 0.2          # s before lift-off, after which a wearer can hardly stop
cdef float GIVEN_BEFORE = 0.1       # s before lift-off
cdef float STOP_BEFORE = 0.55       # s before the lift-off of a step that cannot be made safe
cdef float TOO_LATE = 0.2           # s before its landing, when a step is past help
cdef double STOP_HOLD = 0.3         # s
cdef double AFTER_EFFECT = 1.2      # s after advice in which the forecast is not the usual gait
cdef double BLINK = 0.25            # s without a warning, through which planning goes on
cdef double PLAN_OUTLASTS = 1.5     # ... while the advice is being followed
cdef float VAGUEST = 0.12           # m of spread, in a step that can be planned
cdef double TELLING = 0.08          # m: a smaller change cannot be told from chance
cdef double OLDEST_USUAL = 5        # s
cdef float SAME_HEADING = 0.77      # cosine; a step aside turns a short stride by 25 degrees


cdef inline int first_to_land(const Forecast* forecast) noexcept nogil:
    """Its index, if a swing of the other foot follows it; else -1."""
    cdef int index
    for index in range(forecast.count - 1):
        if forecast.swings[index].landing_in > 0 or forecast.swings[index].triggered:
            return index if forecast.swings[index + 1].foot != forecast.swings[index].foot else -1
    return -1


cdef inline bint is_vague(const Swing* swing) noexcept nogil:
    """No change can be counted from a step whose length is not known, or that goes aside."""
    return swing.spread[ACROSS][PATH_POINTS - 1] > VAGUEST or swing.triggered and (
        swing.spread[ALONG][PATH_POINTS - 1] > VAGUEST or not moves_toes_first(swing))


cdef class Advisor:
    def __init__(self, limits):
        self.course = Course()
        self.planner = Planner(self.course, limits)
        self.restart()

    cdef bint advise(self, double now, double calm, const Forecast* forecast, const Shoe* shoes,
                     const Columns* columns, Assessment* out) noexcept nogil:
        cdef int first = first_to_land(forecast), foot
        self.release(forecast)
        if now - self.advised_at > AFTER_EFFECT:
            self.ignored = False
        # Once advice is being followed the forecast may look safe, while the plan needs more steps.
        cdef bint assisted = now - self.advised_at <= AFTER_EFFECT and not self.ignored
        if first >= 0 and forecast.swings[first].triggered:
            assisted = self.held[forecast.swings[first].foot].active  # the next has its own check
        if (first >= 0 and calm < (PLAN_OUTLASTS if assisted else BLINK)
                and self.know_usual(now, assisted, forecast, first)):
            self.plan(forecast, first, shoes, columns)
            self.decide(now, forecast, first)
        else:
            self.ticks = 0

        for foot in range(2):
            if self.held[foot].active:
                out.advice[foot], self.advised_at = self.held[foot].change, now
        out.stop = now < self.stop_until
        return out.stop or self.advised_at == now

    cdef void reconsider(self) noexcept nogil:
        self.ticks, self.stop_until = 0, -INFINITY

    cdef void restart(self) noexcept nogil:
        memset(self.held, 0, sizeof(self.held))
        self.ticks = 0
        self.advised_at = self.remembered_at = self.stop_until = -INFINITY
        self.planner.restart()

    cdef bint know_usual(self, double now, bint assisted, const Forecast* forecast,
                         int first) noexcept nogil:
        """Bring the usual steps up to date, if the forecast shows them. False if they are vague."""
        cdef const Swing* swing = &forecast.swings[first]
        cdef const float* usual = self.course.usual[swing.foot].swing.direction
        if now - self.advised_at > AFTER_EFFECT:
            self.planner.side = 0
        if (not assisted or now - self.remembered_at > OLDEST_USUAL
                or swing.direction[0] * usual[0] + swing.direction[1] * usual[1] < SAME_HEADING):
            if is_vague(swing) or swing.triggered and is_vague(swing + 1):
                return False
            self.course.remember(forecast, first)
            self.remembered_at = now
        return True

    cdef void release(self, const Forecast* forecast) noexcept nogil:
        """Advice ends when its swing has landed, or is no longer expected."""
        cdef const Swing* swing
        cdef Held* held
        cdef bint ahead[2]
        cdef int index
        ahead[:] = [False, False]
        for index in range(forecast.count):
            swing = &forecast.swings[index]
            held = &self.held[swing.foot]
            if not held.active or distance(swing.origin, held.origin) > 0.1:
                continue
            held.offered &= not swing.under_way
            ahead[swing.foot] = not held.offered and (
                swing.under_way != 0 if swing.triggered else swing.landing_in > 0)
            if swing.landing_in <= 0 and distance(held.usual, held.target) >= TELLING:
                self.ignored = (2 * distance(swing.landing, held.usual)
                                < distance(swing.landing, held.target))
        for index in range(2):
            self.held[index].active = ahead[index]

    cdef void plan(self, const Forecast* forecast, int first, const Shoe* shoes,
                   const Columns* columns) noexcept nogil:
        cdef int foot = forecast.swings[first].foot
        cdef Held* held = &self.held[foot]
        cdef bint reading = self.ticks % MAP_EVERY == 0
        if self.ticks == 0:
            self.unsafe_ticks = 0
            memset(&self.planner.best, 0, sizeof(self.planner.best))
        elif foot != self.leading:
            self.planner.advance()
        self.leading = foot
        self.ticks += 1
        if reading:
            self.course.lay_strip(forecast, first)
            gather(columns, &self.course.strip, False, &self.found)
            cover(&self.found, &self.course.strip, &self.planner.blocks)
        self.course.lay_steps(forecast, first, shoes, &held.target[0] if held.active else NULL)
        self.planner.first_is_held = held.active
        if held.active:
            self.planner.best.moves[0].change[UP] = held.change.clearance
        self.planner.improve(columns, &shoes[foot], 0 if reading else WORK)

    cdef void decide(self, double now, const Forecast* forecast, int first) noexcept nogil:
        cdef const Step* step = &self.course.steps[0]
        cdef const Move* move = &self.planner.best.moves[0]
        cdef Held* held = &self.held[step.foot]
        cdef int index
        cdef float start_in, least
        cdef const Swing* swing = &forecast.swings[first]
        cdef bint waiting = swing.triggered and not swing.under_way
        self.unsafe_ticks += 1
        for index in range(<int>held.active, STEPS):
            start_in = self.course.steps[index].start_in
            least = SAFE if start_in > LAST_STOP or waiting else HOPELESS
            if (self.planner.best.moves[index].margin < least
                    and self.course.steps[index].landing_in > TOO_LATE):
                if self.unsafe_ticks >= TICKS_TO_STOP and start_in < STOP_BEFORE:
                    self.stop_until = now + STOP_HOLD
                break
        else:
            self.unsafe_ticks = 0
        if (held.active or self.ticks < TICKS_TO_ADVISE or step.start_in > GIVEN_BEFORE
                or move.margin < HOPELESS or now < self.stop_until
                or not (move.change[ALONG] or move.change[ACROSS] or move.change[UP])):
            return
        held.active, held.offered = True, waiting
        held.change = StepChange(move.change[ALONG], move.change[ACROSS], move.change[UP])
        held.origin[:] = [swing.origin[0], swing.origin[1]]
        to_ground(&self.course.strip, step.landing[0], step.landing[1], held.usual)
        to_ground(&self.course.strip, step.landing[0] + move.change[ALONG],
                  step.landing[1] + move.change[ACROSS], held.target)
        if move.change[ACROSS] and not waiting:
            self.planner.side = 1 if move.change[ACROSS] > 0 else -1
