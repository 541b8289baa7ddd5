"""Routes events to the parts of the controller, and gathers their answers into a verdict."""

from libc.math cimport fabs, hypot
from libc.string cimport memcmp, memcpy, memset

from tripcore.codes cimport (BELT_MISMATCH, CAMERA_CLOCK, CAMERA_STALE, FEED_FROZEN, LEARNING,
                             NO_CAMERA, NO_PREDICTION)
from tripcore.controller.events cimport (BODY, COMMAND, DECIDE, DEPTH, ESTIMATE_BELT, FORECAST,
                                         LEARN, LOAD_PROFILE, MARK, MARKERS, RESET, SET_BELT, Depth,
                                         FootOutlook)
from tripcore.controller.feed_check cimport BREAKS, REJECTED, Admission
from tripcore.gait.forecast cimport MAX_SWINGS, PATH_POINTS, Swing
from tripcore.pose.locator cimport Sighting
from tripcore.risk.assessment cimport StepChange
from tripcore.terrain.frame cimport DepthFrame

FASTEST_BELT = 5.0  # m/s
cdef double fastest_belt = FASTEST_BELT
cdef double OLDEST_FRAME = 0.4      # s; two frames at the camera's slowest rate, and their delay
cdef double OLDEST_FORECAST = 0.1   # s behind the feet, when it comes from another computer


cdef void move_forecast(Forecast* forecast, double x, double y) noexcept nogil:
    cdef int i
    for i in range(forecast.count):
        forecast.swings[i].origin[0] += x
        forecast.swings[i].origin[1] += y
        forecast.swings[i].landing[0] += x
        forecast.swings[i].landing[1] += y


cdef bint is_well_formed(const Forecast* forecast) noexcept nogil:
    """Its indices are in range, even if it comes from a damaged recording."""
    cdef int i
    if not 0 <= forecast.count <= MAX_SWINGS:
        return False
    for i in range(forecast.count):
        if not (0 <= forecast.swings[i].foot <= 1
                and 0 <= forecast.swings[i].first_ahead <= PATH_POINTS):
            return False
    return True


cdef void describe(const Swing* swing, const double* travel, FootOutlook* foot) noexcept nogil:
    foot.predicted = True
    foot.swinging = swing.under_way and swing.landing_in >= 0  # not once it only settles
    foot.landing[:] = [swing.landing[0] - travel[0], swing.landing[1] - travel[1], swing.landing[2]]
    memcpy(foot.landing_cov, swing.landing_cov, sizeof(foot.landing_cov))
    foot.landing_in = swing.landing_in
    foot.toe_off_in = swing.toe_off_in
    foot.heel_strike_in = swing.heel_strike_in
    foot.toe_clearance = swing.toe_clearance


cdef class Core:
    def __init__(self, GroundFrame ground not None, Predictor predictor, Locator locator not None,
                 TerrainMap terrain not None, Monitor monitor not None, int profile_count):
        self.feed = FeedCheck()
        self.ankles = AnkleCheck()
        self.axes = AxesCheck()
        self.ground = ground
        self.predictor = predictor
        self.locator = locator
        self.terrain = terrain
        self.monitor = monitor
        self.profile_count = profile_count
        self.forecast.reasons = NO_PREDICTION if predictor is None else 0
        self.reset_number = -1

    cdef void apply(self, Event* event, const uint16_t* pixels) noexcept nogil:
        if event.kind == BODY:
            self.observe(event)
        elif event.kind == DECIDE:
            self.decide(event.now, &event.payload.verdict)
        elif event.kind == LEARN and self.predictor is not None:
            self.predictor.learn()
        elif event.kind == DEPTH:
            self.merge(event, pixels)
        elif event.kind == MARKERS:
            self.locator.add_markers(event.taken, &event.payload.markers)
        elif event.kind == FORECAST and self.predictor is None:
            self.import_forecast(&event.payload.forecast)
        elif event.kind == COMMAND:
            # A Simulink block sends its command again in every step.
            if memcmp(&event.payload.command, &self.command, sizeof(Command)) != 0:
                self.command = event.payload.command
                self.command_accepted = self.obey(&self.command)

    cdef void observe(self, const Event* event) noexcept nogil:
        cdef Admission admission = self.feed.admit(&event.payload.body, event.now, event.taken)
        if admission == REJECTED:
            return
        if admission == BREAKS:
            self.restart()
        cdef bint was_settled = self.ground.settled
        cdef uint32_t travel_faults = self.ankles.observe(
            &event.payload.body, hypot(self.ground.velocity[0], self.ground.velocity[1]))
        travel_faults |= self.ground.advance(&event.payload.body, &self.ground_body)
        cdef bint belt_found = (self.ground.settled and not was_settled
                                and (self.ground.velocity[0] or self.ground.velocity[1]))
        if belt_found or (self.motion_faults & (BELT_MISMATCH | FEED_FROZEN) and not travel_faults):
            self.terrain.clear()  # it was laid out at a wrong speed
        self.motion_faults = (travel_faults | self.axes.observe(&self.ground_body)
                              | (0 if self.ground.settled else LEARNING))
        self.locator.add_body(event.taken, &self.ground_body, self.ground.travel)
        self.terrain.meet(&self.ground_body)
        if self.predictor is not None:
            if belt_found:
                self.predictor.restart()  # its samples so far were not in the ground frame
            self.predictor.observe(&self.ground_body)
            self.forecast_is_due = True

    cdef void merge(self, const Event* event, const uint16_t* pixels) noexcept nogil:
        cdef const Depth* depth = &event.payload.depth
        cdef DepthFrame frame = DepthFrame(camera=depth.camera, pixels=pixels)
        cdef Sighting sighting
        self.frame_faults = self.locator.locate(
            event.taken, &depth.camera_to_world if depth.has_pose else NULL, &sighting)
        if not self.frame_faults:
            self.frame_faults = self.terrain.merge(
                &frame, &sighting.camera_to_ground,
                &sighting.wearer if sighting.has_wearer else NULL, sighting.travel)
        if not self.frame_faults:
            self.has_depth = True
            self.depth_taken = event.taken

    cdef void import_forecast(self, const Forecast* forecast) noexcept nogil:
        cdef double ahead = forecast.time - self.ground_body.time
        if fabs(ahead) <= OLDEST_FORECAST and is_well_formed(forecast):
            self.forecast = forecast[0]
            move_forecast(&self.forecast, self.ground.travel[0] - self.ground.velocity[0] * ahead,
                          self.ground.travel[1] - self.ground.velocity[1] * ahead)

    cdef void export_forecast(self, Forecast* out) noexcept nogil:
        out[0] = self.forecast
        move_forecast(out, -self.ground.travel[0], -self.ground.travel[1])

    cdef bint obey(self, const Command* command) noexcept nogil:
        cdef double value = command.values[0]
        if command.code == SET_BELT and hypot(value, command.values[1]) <= fastest_belt:
            self.ground.set_velocity(command.values)
        elif command.code == ESTIMATE_BELT:
            self.ground.set_velocity(NULL)
        elif command.code == RESET:
            if command.number != self.reset_number:  # not a repeat, behind another's command
                self.reset_number = command.number
                self.restart()
                if self.predictor is not None:
                    self.predictor.forget()
        elif (command.code == LOAD_PROFILE and 0 <= value <= self.profile_count
              and value == <int>value):
            self.walker = <int>value
            if self.predictor is not None:  # else the other computer has switched
                self.predictor.select_profile(self.walker)
        else:
            return command.code == MARK
        return True

    cdef void decide(self, double now, Verdict* verdict) noexcept nogil:
        cdef uint32_t outside_reasons = verdict.outside_reasons
        cdef uint32_t feed_faults = self.feed.faults(now)
        cdef const StepChange* advice
        cdef int i
        if self.forecast_is_due:
            self.predictor.forecast(&self.forecast)
            self.forecast_is_due = False
        elif (self.predictor is None
              and fabs(self.forecast.time - self.ground_body.time) > OLDEST_FORECAST):
            self.forecast.count = 0
            self.forecast.reasons = NO_PREDICTION

        memset(verdict, 0, sizeof(Verdict))
        self.monitor.assess(
            now,
            outside_reasons | self.camera_faults(now)
            | (feed_faults or self.motion_faults | self.forecast.reasons),
            &self.forecast, &self.ground_body, &self.terrain.columns, &verdict.assessment)
        if not feed_faults:
            for i in reversed(range(self.forecast.count)):  # so that each foot's first one stays
                describe(&self.forecast.swings[i], self.ground.travel,
                         &verdict.feet[self.forecast.swings[i].foot])
        for i in range(2):
            if verdict.assessment.hazard.probability > 0:
                verdict.assessment.hazard.position[i] -= self.ground.travel[i]
            advice = &verdict.assessment.advice[i]
            if self.predictor is not None and (advice.length or advice.width or advice.clearance):
                self.predictor.mark_assisted(i)
        verdict.outside_reasons = outside_reasons
        verdict.has_sample = self.feed.started
        verdict.sample_time = self.feed.answered_time
        verdict.feed_age = now - self.feed.accepted_at if self.feed.started else 0
        verdict.depth_age = max(now - self.depth_taken, 0) if self.has_depth else -1
        verdict.belt_velocity = self.ground.velocity
        verdict.walker = self.walker
        verdict.command_number = self.command.number
        verdict.command_accepted = self.command_accepted

    cdef uint32_t camera_faults(self, double now) noexcept nogil:
        if self.frame_faults:
            return self.frame_faults
        if not self.has_depth:
            return NO_CAMERA
        if now - self.depth_taken > OLDEST_FRAME:
            return CAMERA_STALE
        return CAMERA_CLOCK if self.depth_taken - now > OLDEST_FRAME else 0

    cdef void restart(self) noexcept nogil:
        """How far the ground moved meanwhile is not known, so the map goes too."""
        self.axes.restart()
        self.ground.restart()
        self.locator.restart()
        self.terrain.clear()
        self.monitor.restart()
        self.forecast.count = 0
        if self.predictor is None:
            self.forecast.reasons = NO_PREDICTION
        else:
            self.predictor.restart()
            self.forecast_is_due = True
