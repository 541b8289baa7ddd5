cimport cython
from libc.math cimport isfinite
from libc.string cimport memcpy, memset

from bridge.wire.byte_order cimport store_doubles
from bridge.wire.layouts cimport (
    FEET_BYTES, FEET_KIND, GROUND_KIND, LONG_FEET_KIND, MAX_MESSAGE_BYTES, MAX_VALUES,
    PREDICTION_KIND, VALID_COMMAND, VALID_DEPTH, VALID_HAZARD, VALID_LEFT, VALID_LEFT_FREE,
    VALID_SAMPLE, VERDICT_KIND, WIRE_VERSION, FeetMessage, GaitFields, GroundMessage,
    PredictionMessage, VerdictMessage,
)
from bridge.wire.native cimport read_feet, read_message
from bridge.wire.outcomes cimport DECODED
from bridge.wire.prediction cimport take_apart
from tripcore.codes cimport FEED_IMPLAUSIBLE
from tripcore.controller.events cimport FootOutlook
from tripcore.gait.forecast cimport MAX_ALTERNATIVES, MAX_SWINGS
from tripcore.risk.assessment cimport Assessment
from tripcore.terrain.ground cimport Ground

from tripcore.errors import InputError


@cython.final
cdef class Encoder:
    def __init__(self, bint big_endian=False):
        self.big_endian = big_endian

    cdef size_t verdict(self, const Verdict* verdict, const Health* health,
                        uint8_t* out) noexcept nogil:
        cdef Message message
        cdef int i, finite = True
        memset(&message, 0, sizeof(Message))
        fill_verdict(verdict, &message.verdict)
        for i in range(MAX_VALUES):
            finite &= isfinite(message.values[i]) != 0
        if not finite:  # a NaN compares as false with everything, and could pass for "no hazard"
            memset(&message, 0, sizeof(Message))
            message.verdict.reasons = verdict.assessment.reasons | FEED_IMPLAUSIBLE
        message.verdict.health = health[0]
        self.verdicts += 1
        return self.write(&message, VERDICT_KIND, self.verdicts, message.header.time,
                          sizeof(VerdictMessage), out)

    cdef size_t ground(self, const Verdict* verdict, uint8_t* out) noexcept nogil:
        cdef const Ground* ground = &verdict.ground
        cdef Message message
        memset(&message, 0, sizeof(GroundMessage))
        if isfinite(ground.distance + ground.rise + ground.run + ground.slope):
            message.ground.ground, message.ground.distance = ground.kind, ground.distance
            message.ground.rise, message.ground.run = ground.rise, ground.run
            message.ground.slope = ground.slope
        return self.write(&message, GROUND_KIND, self.verdicts, verdict.sample_time,
                          sizeof(GroundMessage), out)

    cdef size_t feet(self, const Body* body, uint8_t* out) noexcept nogil:
        cdef Message message
        memcpy(message.feet.ankle, body.ankle, sizeof(body.ankle))
        self.samples += 1
        if not body.has:
            return self.write(&message, FEET_KIND, self.samples, body.time, FEET_BYTES, out)
        message.feet.has = body.has
        memcpy(message.feet.toe, body.toe, sizeof(body.toe))
        memcpy(message.feet.foot_rotation, body.foot_rotation, sizeof(body.foot_rotation))
        memcpy(message.feet.pelvis, body.pelvis, sizeof(body.pelvis))
        memcpy(message.feet.pelvis_rotation, body.pelvis_rotation, sizeof(body.pelvis_rotation))
        return self.write(&message, LONG_FEET_KIND, self.samples, body.time, sizeof(FeetMessage),
                          out)

    cdef int start_split(self, const Body* body, const Forecast* forecast) noexcept nogil:
        self.body = body[0]
        self.forecast_time = forecast.time
        self.part_count = take_apart(forecast, &self.parts)
        self.predictions += 1
        return 2 * self.part_count + 1

    cdef size_t split(self, int index, uint8_t* out) noexcept nogil:
        cdef Message message
        cdef int part = index % (self.part_count + 1)
        if part == self.part_count:
            return self.feet(&self.body, out)
        message.prediction.part, message.prediction.parts = part, self.part_count
        memcpy(message.prediction.values, self.parts.values[part], sizeof(self.parts.values[0]))
        return self.write(&message, PREDICTION_KIND, self.predictions, self.forecast_time,
                          sizeof(PredictionMessage), out)

    cdef size_t write(self, Message* message, int kind, double sequence, double time, size_t length,
                      uint8_t* out) noexcept nogil:
        message.header.kind, message.header.version = kind, WIRE_VERSION
        message.header.sequence, message.header.time = sequence, time
        store_doubles(message.values, length // sizeof(double), self.big_endian, out)
        return length

    def verdict_datagram(self, Verdict verdict, health=None):
        cdef uint8_t out[MAX_MESSAGE_BYTES]
        cdef Health given
        memset(&given, 0, sizeof(Health))
        if health is not None:
            given = health
        return out[:self.verdict(&verdict, &given, out)]

    def ground_datagram(self, Verdict verdict):
        cdef uint8_t out[MAX_MESSAGE_BYTES]
        return out[:self.ground(&verdict, out)]

    def split_datagrams(self, bytes feet not None, Forecast forecast):
        cdef uint8_t out[MAX_MESSAGE_BYTES]
        cdef Message message
        cdef Body body
        if (read_message(feet, len(feet), &message) != DECODED
                or message.header.kind > LONG_FEET_KIND
                or read_feet(&message.feet, &body) != DECODED):
            raise InputError("the feet must be a sound feet message")
        if not (0 <= forecast.count <= MAX_SWINGS
                and 0 <= forecast.others.count <= MAX_ALTERNATIVES):
            raise InputError(f"a forecast has at most {MAX_SWINGS} swings and {MAX_ALTERNATIVES} "
                             f"others, not {forecast.count} and {forecast.others.count}")
        return [out[:self.split(i, out)] for i in range(self.start_split(&body, &forecast))]


cdef void fill_verdict(const Verdict* verdict, VerdictMessage* out) noexcept nogil:
    cdef int foot, valid = fill_assessment(&verdict.assessment, out)
    for foot in range(2):
        if verdict.feet[foot].predicted:
            valid |= VALID_LEFT << foot
            memcpy(out.landing[foot], verdict.feet[foot].landing, sizeof(out.landing[0]))
            fill_gait(&verdict.feet[foot], &out.gait[foot])
        if verdict.feet[foot].has_free_length:
            valid |= VALID_LEFT_FREE << foot
            out.free_length[foot] = verdict.feet[foot].free_length
    if verdict.has_sample:
        valid |= VALID_SAMPLE
        out.header.time, out.feed_age = verdict.sample_time, verdict.feed_age
        memcpy(out.belt_velocity, verdict.belt_velocity, sizeof(out.belt_velocity))
    if verdict.depth_age >= 0:
        valid |= VALID_DEPTH
        out.depth_age = verdict.depth_age
    if verdict.command_number or verdict.command_accepted:
        valid |= VALID_COMMAND
        out.command_number, out.command_accepted = verdict.command_number, verdict.command_accepted
    out.walker, out.plan = verdict.walker, verdict.plan
    out.valid = valid


cdef int fill_assessment(const Assessment* assessment, VerdictMessage* out) noexcept nogil:
    """Returns the validity bits that it earns."""
    cdef int foot
    out.level, out.reasons, out.stop = assessment.level, assessment.reasons, assessment.stop
    for foot in range(2):
        out.risk[foot] = assessment.risk[foot]
        out.advice[foot][0] = assessment.advice[foot].length
        out.advice[foot][1] = assessment.advice[foot].width
        out.advice[foot][2] = assessment.advice[foot].clearance
    if assessment.hazard.probability == 0:
        return 0
    out.hazard_foot = assessment.hazard.foot + 1.0
    out.hazard_probability = assessment.hazard.probability
    out.hazard_in, out.hazard_height = assessment.hazard.contact_in, assessment.hazard.height
    memcpy(out.hazard_position, assessment.hazard.position, sizeof(out.hazard_position))
    return VALID_HAZARD


cdef void fill_gait(const FootOutlook* foot, GaitFields* out) noexcept nogil:
    out.swinging, out.landing_in = foot.swinging, foot.landing_in
    out.toe_off_in, out.heel_strike_in = foot.toe_off_in, foot.heel_strike_in
    out.toe_clearance = foot.toe_clearance
    out.landing_cov[:] = [foot.landing_cov[0][0], foot.landing_cov[0][1], foot.landing_cov[1][1]]
