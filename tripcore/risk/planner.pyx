"""The search for the smallest safe change to the next steps."""

from libc.math cimport INFINITY
from libc.string cimport memset

from tripcore.body cimport LEFT
from tripcore.codes cimport UNSEEN_GROUND
from tripcore.gait.forecast cimport ACROSS, ALONG, PATH_POINTS, UP
from tripcore.risk.blocks cimport MAX_BLOCKS, Block
from tripcore.risk.bounds cimport clamp
from tripcore.risk.course cimport Step
from tripcore.risk.shoe cimport HEEL, TOE
from tripcore.risk.strip cimport Strip, survey
from tripcore.simd cimport vectorised

cdef enum:
    LAST = PATH_POINTS - 1

cdef float WANTED = 2.2             # standard deviations of margin; more is worth nothing
cdef float WORST = -4
cdef float ON_A_RIM = 1.2           # the least that a mat's edge leaves: it is no cause to stop
cdef float THIN_PRICE = 1.0         # for each squared standard deviation short of WANTED
cdef float STEP_PRICE = 0.08        # for changing a step at all
cdef float LANDING_SPREAD = 0.03    # m that a footprint yet to be made adds to the spread along
cdef float LANE_SPREAD = 0.01       # ... and across
cdef float HEIGHT_SPREAD = 0.014    # m, of the sole against a block's top
cdef float OVERHANG = 0.04          # m of sole that may land over a drop
cdef float BERTH = 0.05             # m more around what is too high to step over: the leg leans
cdef float CORNER = 0.2             # half the shoe's width over its length: a turned one is longer
cdef float NEAR = 0.12              # m from a swing, beyond which a block cannot matter
cdef float SLOWING = 0.6            # of a step, that a plan may fall behind the course
cdef float INWARD = 0.05            # m that a foot may move toward the other's side
cdef float FOLLOW_SPEED = 0.6       # m/s at which a swing under way can still be changed
cdef float GRAIN = 0.01             # m: changes are multiples of this


cdef inline int blocks_near(Planner planner, const Step* step, const float* start,
                            const float* end, const Block** out) noexcept nogil:
    cdef float behind = step.tracks.along[HEEL][step.first] + start[ALONG] - NEAR / 2
    cdef float ahead = step.tracks.along[TOE][LAST] + end[ALONG] + NEAR
    cdef float lifts = step.tracks.across[TOE][step.first] + start[ACROSS]
    cdef float lands = step.tracks.across[TOE][LAST] + end[ACROSS]
    cdef float right = min(lifts, lands) - 2 * NEAR, left = max(lifts, lands) + 2 * NEAR
    cdef const Block* block
    cdef int count = 0, index
    for index in range(planner.blocks.count):
        block = &planner.blocks.blocks[index]
        out[count] = block
        count += ((block.along[0] < ahead) & (block.along[1] > behind)
                  & (block.across[0] < left) & (block.across[1] > right))
    return count


cdef vectorised pass_blocks(Planner planner, const Step* step, const float* start,
                            const float* end, bint planted, bint held, Move* move) noexcept nogil:
    """Find the clearance and margin of a swing whose footprints move by `start` and `end`."""
    cdef float toe[PATH_POINTS]
    cdef float heel[PATH_POINTS]
    cdef float lane[PATH_POINTS]
    cdef float half_lane[PATH_POINTS]
    cdef float per_along[PATH_POINTS]
    cdef float slope[PATH_POINTS]
    cdef float per_lift[PATH_POINTS]
    cdef float margins[PATH_POINTS]
    cdef float needs[PATH_POINTS]   # m of clearance
    cdef float share, shift, slant, sole, lack, need
    cdef float beside, above  # standard deviations from a block
    cdef float per_across = 1 / planner.spread[ACROSS], top, front, back, middle, half, worst
    cdef float start_along = start[ALONG], longer = end[ALONG] - start[ALONG]
    cdef float start_across = start[ACROSS], wider = end[ACROSS] - start[ACROSS]
    cdef float unplanted = 0 if planted else 0.5  # the next step can make up for half of a miss
    cdef int point, index, first = step.first
    cdef const Block* block
    cdef const Block* near[MAX_BLOCKS]
    cdef int count = blocks_near(planner, step, start, end, near)
    if count == 0:
        move.margin = WANTED
        move.change[UP] *= held
        return
    planner.work -= 1 + count
    for point in range(PATH_POINTS):
        share = step.response[ALONG][point]
        shift = start_along + longer * share
        slant = abs(step.tracks.across[TOE][point] - step.tracks.across[HEEL][point])
        toe[point] = step.tracks.along[TOE][point] + shift + CORNER * slant
        heel[point] = min(step.tracks.along[HEEL][point] + shift - CORNER * slant,
                          toe[point] - <float>0.01)
        lane[point] = (start_across + wider * step.response[ACROSS][point]
                       + (step.tracks.across[TOE][point] + step.tracks.across[HEEL][point]) / 2)
        half_lane[point] = planner.half_width + slant / 2
        per_along[point] = 1 / (planner.spread[ALONG] + LANDING_SPREAD * max(share, unplanted))
        slope[point] = ((step.tracks.height[TOE][point] - step.tracks.height[HEEL][point])
                        / (toe[point] - heel[point]))
        margins[point], needs[point] = WANTED, 0
        per_lift[point] = 1 / max(step.response[UP][point], <float>0.001)

    # The margin is that at the greatest height; the clearance is the least that keeps it.
    cdef float height = move.change[UP] if held else planner.limits[UP]
    for index in range(count):
        block = near[index]
        front, back, top = block.along[0], block.along[1], block.top
        middle = (block.across[0] + block.across[1]) / 2
        half = (block.across[1] - block.across[0]) / 2
        worst = ON_A_RIM if block.rim else WORST
        if top < 0:
            beside = max((max(front - toe[LAST], heel[LAST] - back) + OVERHANG) * per_along[LAST],
                         (abs(middle - lane[LAST]) - half - planner.half_width) * per_across)
            margins[LAST] = min(margins[LAST], beside)
            continue
        if top > planner.limits[UP] + HEIGHT_SPREAD:
            front, back, half = front - BERTH, back + BERTH, half + BERTH
        for point in range(PATH_POINTS):
            beside = max(
                max(front - toe[point], heel[point] - back) * per_along[point],
                (abs(middle - lane[point]) - half - half_lane[point]) * per_across)
            sole = clamp((front if slope[point] > 0 else back) - heel[point], 0,
                         toe[point] - heel[point])
            lack = top - step.tracks.height[HEEL][point] - slope[point] * sole
            above = (height * step.response[UP][point] - lack) * (1 / HEIGHT_SPREAD)
            need = (lack + WANTED * HEIGHT_SPREAD) * per_lift[point]
            margins[point] = clamp(max(beside, above), worst, margins[point])
            needs[point] = max(needs[point], need if beside < min(above, WANTED) else <float>0)

    # In whole thousandths, since only the minima and maxima of integers vectorise.
    cdef int clearance = 0, margin = <int>(1000 * WANTED)
    for point in range(PATH_POINTS):
        margin = min(margin, <int>(1000 * margins[point]) + 9999 * (point < first))
        clearance = max(clearance, <int>(1000 * needs[point]) * (point >= first))
    move.margin = max(margin * <float>0.001, WORST)
    if not held:
        move.change[UP] = min(GRAIN * ((clearance + 9) // 10), height)


cdef bint leads_into_unseen(Planner planner, const Columns* columns, int index,
                            const Move* move) noexcept nogil:
    """Under the landed sole of a changed step and, if it is low in a new lane, all its way."""
    cdef const Step* step = &planner.course.steps[index]
    cdef const Strip* strip = &planner.course.strip
    cdef float along[PATH_POINTS]
    cdef float across[PATH_POINTS]
    cdef int point
    if not (move.shift[ALONG] or move.shift[ACROSS] or move.change[UP]):
        return False
    planner.work -= 1
    along[0] = step.tracks.along[HEEL][LAST] + move.shift[ALONG]
    along[1] = step.tracks.along[TOE][LAST] + move.shift[ALONG] + 2 * LANDING_SPREAD
    across[0] = across[1] = move.shift[ACROSS] + (
        step.tracks.across[TOE][LAST] + step.tracks.across[HEEL][LAST]) / 2
    if survey(columns, strip, along, across, 2, planner.half_width) & UNSEEN_GROUND:
        return True
    if move.change[UP] or not move.shift[ACROSS]:
        return False
    planner.work -= 4
    for point in range(PATH_POINTS):
        along[point] = (step.tracks.along[TOE][point]
                        + move.shift[ALONG] * step.response[ALONG][point])
        across[point] = (step.tracks.across[TOE][point]
                         + move.shift[ACROSS] * step.response[ACROSS][point])
    return survey(columns, strip, &along[step.first], &across[step.first],
                  PATH_POINTS - step.first, planner.half_width) & UNSEEN_GROUND


cdef class Planner:
    def __init__(self, Course course not None, limits):
        self.course = course
        self.limits = [limits.length, limits.width, limits.clearance]
        self.restart()

    cdef void improve(self, const Columns* columns, const Shoe* shoe, int work) noexcept nogil:
        cdef Plan trial
        self.spread[ALONG] = clamp(columns.position_spread, 0.01, 0.03)
        self.spread[ACROSS] = self.spread[ALONG] + shoe.left_spread / 2 + LANE_SPREAD
        self.half_width, self.work = shoe.half_width, work
        self.confine(&self.best)
        self.price(&self.best, columns, INFINITY)
        while self.work > 0 and self.best.cost > 0:
            self.work -= 1
            trial = self.best
            self.vary(&trial)
            self.confine(&trial)
            self.price(&trial, columns, self.best.cost)
            if trial.cost < self.best.cost:
                self.best = trial

    cdef void advance(self) noexcept nogil:
        cdef int index
        for index in range(STEPS - 1):
            self.best.moves[index] = self.best.moves[index + 1]
        memset(&self.best.moves[STEPS - 1], 0, sizeof(Move))

    cdef void restart(self) noexcept nogil:
        memset(&self.best, 0, sizeof(Plan))
        self.side, self.first_is_held, self.random = 0, False, 1

    cdef float draw(self) noexcept nogil:
        """From 0 to 1."""
        self.random = self.random * 1664525U + 1013904223U
        return (self.random >> 8) * <float>(1.0 / (1 << 24))

    cdef void vary(self, Plan* plan) noexcept nogil:
        cdef int first = self.first_is_held, index
        cdef int chosen = first + <int>(self.draw() * (STEPS - first))
        cdef int axis = ACROSS if self.draw() < 0.3 else ALONG
        cdef float way = self.draw(), size = (2 * self.draw() - 1) * self.limits[axis]
        if way < 0.2 and self.blocks.count:
            self.straddle(plan)
        elif way < 0.35:  # afresh: an even shift up to one step
            for index in range(first, STEPS):
                plan.moves[index].change[ALONG] = plan.moves[index].change[ACROSS] = 0
                if index <= chosen:
                    plan.moves[index].change[axis] = size
        elif way < 0.45:
            plan.moves[chosen].change[axis] = 0
        else:
            size *= abs(size) / max(self.limits[axis], GRAIN)  # mostly small
            size += GRAIN if size > 0 else -GRAIN
            plan.moves[chosen].change[axis] += size
            if way < 0.7 and chosen < STEPS - 1:  # move one footprint only
                plan.moves[chosen + 1].change[axis] -= size

    cdef void straddle(self, Plan* plan) noexcept nogil:
        """Set one foot down just short of a block, and take a long step over it."""
        cdef const Block* block = &self.blocks.blocks[<int>(self.draw() * self.blocks.count)]
        cdef float spot = block.along[0] - <float>0.02 - <float>0.1 * self.draw()
        cdef float stretch = self.draw() * self.course.steps[0].length
        cdef int first = self.first_is_held, last = -1, index
        while last < STEPS - 2 and self.course.steps[last + 1].tracks.along[TOE][LAST] < (
                spot + stretch):
            last += 1
        for index in range(first, STEPS):
            plan.moves[index].change[ALONG] = 0
            if index <= last:
                plan.moves[index].change[ALONG] = (
                    (spot - self.course.steps[last].tracks.along[TOE][LAST]) / (last + 1 - first))
        plan.moves[max(last + 1, first)].change[ALONG] = 1.3 * self.draw() * self.limits[ALONG]

    cdef void confine(self, Plan* plan) noexcept nogil:
        cdef const Step* step
        cdef float* change
        cdef float time, length, shorter, width, left, right, side = self.side, gained = 0
        cdef int index, axis
        for index in range(self.first_is_held, STEPS):
            step, change = &self.course.steps[index], plan.moves[index].change
            for axis in range(2):
                change[axis] = GRAIN * (<int>(change[axis] / GRAIN + <float>1000.5) - 1000)
            time = max(<float>0, step.landing_in - max(step.start_in, <float>0.1))
            length = min(self.limits[ALONG], FOLLOW_SPEED * time)
            width = min(self.limits[ACROSS], FOLLOW_SPEED * time)
            left = 0 if side < 0 else width if step.foot == LEFT else min(width, INWARD)
            right = 0 if side > 0 else min(width, INWARD) if step.foot == LEFT else width
            # Ever shorter steps would only put the hazard off until after the last one planned.
            shorter = clamp(min(step.length / 2, SLOWING * step.length + gained), 0, length)
            change[ALONG] = clamp(change[ALONG], -GRAIN * <int>(shorter / GRAIN), length)
            gained += change[ALONG]
            change[ACROSS] = clamp(change[ACROSS], -right, left)
            side += change[ACROSS]

    cdef void price(self, Plan* plan, const Columns* columns, float ceiling) noexcept nogil:
        """Fill in the rest of a plan, but give up once its cost is over `ceiling`."""
        cdef float[2] unmoved = [0, 0]
        cdef bint stale[STEPS]  # its swing is not that of the best plan, which it started from
        cdef const float* start
        cdef Move* move
        cdef float shift
        cdef int index, axis
        cdef bint held
        plan.cost = 0
        for index in range(STEPS):
            move, stale[index] = &plan.moves[index], ceiling == INFINITY
            for axis in range(2):
                shift = plan.moves[index - 1].shift[axis] if index else 0
                if index >= self.first_is_held and move.change[axis] != 0:
                    shift += move.change[axis]
                    plan.cost += STEP_PRICE + squared(move.change[axis] / self.limits[axis])
                stale[index] |= abs(shift - move.shift[axis]) > GRAIN / 100
                move.shift[axis] = shift
        for index in range(STEPS):
            if plan.cost >= ceiling:
                return
            move, held = &plan.moves[index], index == 0 and self.first_is_held
            start = &unmoved[0]
            if index >= 2:
                start = &plan.moves[index - 2].shift[0]
            if stale[index] or (index >= 2 and stale[index - 2]):
                pass_blocks(self, &self.course.steps[index], start, move.shift, index < 2, held,
                            move)
                # Later steps are judged later: the ground behind an obstacle shows as it nears.
                if index < 2 and not held and leads_into_unseen(self, columns, index, move):
                    move.margin = WORST
            plan.cost += THIN_PRICE * squared(WANTED - move.margin)
            if move.change[UP] != 0 and not held:
                plan.cost += STEP_PRICE + squared(move.change[UP] / self.limits[UP])


cdef inline float squared(float value) noexcept nogil:
    return value * value
