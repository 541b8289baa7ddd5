"""How far a swing under way will go."""

from libc.math cimport expf, hypotf, logf, sqrtf

from tripcore.body cimport LEFT
from tripcore.gait.forecast cimport ACROSS, ALONG, PATH_POINTS
from tripcore.stepping.footprints cimport ANKLE
from tripcore.stepping.pattern cimport curve_at, place_of

cdef enum:
    END = PATH_POINTS - 1
    STRIDES = 16                # that are tried

cdef struct Scatter:            # standard deviations of a swing about the wearer's shape
    float phase                 # of the time at which it reaches a place
    float speed                 # as a share of that speed
    float mean_speed            # ... and of the swing's mean speed
    float bow                   # m to the side
    float unknown_shape         # each is so many times more for a shape that is only assumed
    float climbing              # ... and the timing, for a swing to another level

cdef Scatter SCATTER = Scatter(phase=0.03, speed=0.1, mean_speed=0.1, bow=0.008, unknown_shape=2,
                               climbing=12)
cdef float PLANNED = 0.03       # m; only a plan gives a stride less spread
cdef float REACH = 3.5          # standard deviations of the stride that are tried


cdef inline float density(float miss, float variance) noexcept nogil:
    """Student's t with 7 degrees of freedom, but for a factor: no one value can rule a step out."""
    cdef float tail = 1 / (1 + miss * miss / (7 * variance))
    return tail * tail * tail * tail / sqrtf(variance)


cdef void condition_step(Footstep* step, const Foot* foot, float elapsed, const Shape* shape,
                         float speed_noise) noexcept nogil:
    cdef float x = foot.point[ANKLE][0] - step.start[0], y = foot.point[ANKLE][1] - step.start[1]
    cdef float cosine = step.direction[0], sine = step.direction[1]
    cdef float gone = x * cosine + y * sine, aside = y * cosine - x * sine
    cdef float back = min(gone, <float>0)
    cdef float speed = foot.velocity[ANKLE][0] * cosine + foot.velocity[ANKLE][1] * sine
    cdef float vague = 1 + SCATTER.unknown_shape * shape.doubt, spread = step.spread[ALONG]
    cdef float untimed = SCATTER.climbing if foot.due_rise else vague
    gone = max(gone, <float>0.001)
    cdef float shortest = max(gone, step.stride - REACH * spread)
    cdef float interval = (max(step.stride + REACH * spread, gone + spread) - shortest) / STRIDES
    cdef float log_usual = logf(step.duration), usual_variance = step.log_duration_spread ** 2
    cdef float total = 0, first = 0, second = 0, log_durations = 0
    cdef float beyond, stride, place, phase, variance, miss, log_duration, mean_speed, due, weight
    cdef int index, point
    for index in range(STRIDES):
        # Dense near the foot, where a little more way means much more time.
        phase = (index + <float>0.5) / STRIDES
        beyond = STRIDES * interval * (phase * phase if shortest == gone else phase)
        weight = interval * (2 * phase if shortest == gone else 1) / spread
        stride = shortest + beyond
        weight *= expf(-((stride - step.stride) / spread) ** 2 / 2)

        place = place_of(shape, gone / stride)
        phase = (place + <float>1.5) / END
        variance = (untimed * SCATTER.phase / phase) ** 2
        miss = logf((elapsed + step.duration * <float>1.5 / END) / phase) - log_usual
        weight *= density(miss, variance + usual_variance)
        log_duration = log_usual + miss * usual_variance / (usual_variance + variance)
        variance = variance * usual_variance / (usual_variance + variance)

        point = min(max(<int>(place + <float>0.5), 1), END - 1)
        mean_speed = stride * expf(-log_duration)
        due = mean_speed * (shape.progress[point + 1] - shape.progress[point - 1]) * END / 2
        weight *= density(speed - due, due * due * (variance + (untimed * SCATTER.speed) ** 2)
                          + (untimed * SCATTER.mean_speed * mean_speed) ** 2 + speed_noise ** 2)
        weight += <float>1e-20
        total += weight
        first += weight * beyond
        second += weight * beyond * beyond
        log_durations += weight * log_duration
    first /= total
    # With no timing to go by, a foot is taken to stop where its plan says.
    step.stride = max(step.stride, gone) if foot.due_rise and spread < PLANNED else shortest + first
    step.duration = expf(log_durations / total)
    step.spread[ALONG] = sqrtf(max(second / total - first * first, <float>0) + <float>0.003 ** 2)

    # Where the foot only rises or sinks, the way gone tells no phase, and the time does.
    cdef float progress = gone / step.stride
    step.place = min(max(END * elapsed / step.duration, place_of(shape, progress - <float>0.02)),
                     place_of(shape, progress + <float>0.02))
    step.start_in = -step.duration * step.place / END

    aside -= curve_at(shape.bow, step.place) * (1 if step.foot == LEFT else -1)
    variance = (vague * SCATTER.bow) ** 2 * min(4 * (1 - progress) + <float>0.1, <float>1)
    usual_variance = (progress * step.spread[ACROSS]) ** 2
    step.weight *= total * density(hypotf(aside, back), variance + usual_variance)
    aside *= usual_variance / (usual_variance + variance) / progress
    step.spread[ACROSS] *= sqrtf(variance / (usual_variance + variance))
    stride = hypotf(step.stride, aside)
    step.direction[:] = [(step.stride * cosine - aside * sine) / stride,
                         (step.stride * sine + aside * cosine) / stride]
    step.stride = stride
