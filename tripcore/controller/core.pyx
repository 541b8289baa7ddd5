"""Routes events to the parts of the controller, and gathers their answers into a verdict."""

from libc.math cimport NAN, cosf, fabs, hypot, isnan, sinf
from libc.string cimport memcmp, memcpy, memset

from tripcore.codes cimport (BELT_MISMATCH, BODY_FAULTS, CAMERA_CLOCK, CAMERA_STALE, FEED_FROZEN,
                             GAIT_UNPREDICTABLE, GROUND_FAULTS, LEARNING, NO_CAMERA, NO_PREDICTION,
                             STANDING, UNSEEN_GROUND)
from tripcore.controller.events cimport (BODY, COMMAND, CONFIRM_GROUND, DECIDE, DEPTH,
                                         ESTIMATE_BELT, FORECAST, LEARN, LOAD_PROFILE, MARK,
                                         MARKERS, PLAN, RESET, SET_BELT, Depth, FootOutlook)
from tripcore.controller.feed_check cimport BREAKS, REJECTED, Admission
from tripcore.gait.forecast cimport (MAX_ALTERNATIVES, MAX_SWINGS, PATH_POINTS, Stance, Swing,
                                     swing_of)
from tripcore.gait.geometry cimport distance
from tripcore.pose.locator cimport Sighting
from tripcore.risk.assessment cimport StepChange
from tripcore.risk.footholds cimport Intent, settle
from tripcore.risk.free_length cimport free_length
from tripcore.risk.shoe cimport TOE
from tripcore.stepping.footprints cimport ANKLE
from tripcore.stepping.plan cimport NO_FOOT
from tripcore.terrain.columns cimport height_around
from tripcore.terrain.frame cimport DepthFrame
from tripcore.terrain.ground cimport has_edges, look_ahead, seen_from

FASTEST_BELT = 5.0  # m/s
cdef double fastest_belt = FASTEST_BELT
cdef double OLDEST_FRAME = 0.4      # s; two frames at the camera's slowest rate, and their delay
cdef double NEAR_EDGES = 1.8        # m from an ankle, within which a swing may change level
cdef double OLDEST_FORECAST = 0.1   # s behind the feet, when it comes from another computer


cdef void move_forecast(Forecast* forecast, double x, double y) noexcept nogil:
    cdef Swing* swing
    cdef int i
    for i in range(forecast.count + forecast.others.count):
        swing = swing_of(forecast, i)
        swing.origin[0] += x
        swing.origin[1] += y
        swing.landing[0] += x
        swing.landing[1] += y


cdef void copy_forecast(const Forecast* forecast, Forecast* out) noexcept nogil:
    """Only the swings that are in use."""
    cdef int i
    out.time, out.reasons = forecast.time, forecast.reasons
    out.count, out.others.count = forecast.count, forecast.others.count
    for i in range(forecast.count + forecast.others.count):
        swing_of(out, i)[0] = swing_of(forecast, i)[0]


cdef bint is_well_formed(const Forecast* forecast) noexcept nogil:
    """Its indices are in range, even if it comes from a damaged recording."""
    cdef const Swing* swing
    cdef int i
    if not (0 <= forecast.count <= MAX_SWINGS and 0 <= forecast.others.count <= MAX_ALTERNATIVES):
        return False
    for i in range(forecast.count + forecast.others.count):
        swing = swing_of(forecast, i)
        if not (0 <= swing.foot <= 1 and 0 <= swing.first_ahead <= PATH_POINTS):
            return False
    return True


cdef void describe(const Swing* swing, const double* travel, FootOutlook* foot) noexcept nogil:
    foot.predicted = True
    # In walking, a foot that has landed is under way until it has settled.
    foot.swinging = swing.under_way and (swing.landing_in >= 0 or swing.triggered)
    foot.landing[:] = [swing.landing[0] - travel[0], swing.landing[1] - travel[1], swing.landing[2]]
    memcpy(foot.landing_cov, swing.landing_cov, sizeof(foot.landing_cov))
    foot.landing_in = swing.landing_in
    foot.toe_off_in = swing.toe_off_in
    foot.heel_strike_in = swing.heel_strike_in
    foot.toe_clearance = swing.toe_clearance


cdef const double* leading_toe(double[2][2] toes, const float* heading) noexcept nogil:
    """Its place along the heading, on the line between the feet. It overwrites the first toe."""
    cdef double lead = fabs((toes[0][0] - toes[1][0]) * heading[0]
                            + (toes[0][1] - toes[1][1]) * heading[1])
    cdef int axis
    for axis in range(2):
        toes[0][axis] = (toes[0][axis] + toes[1][axis] + lead * heading[axis]) / 2
    return toes[0]


cdef class Core:
    def __init__(self, GroundFrame ground not None, Predictor predictor, Locator locator not None,
                 TerrainMap terrain not None, Monitor monitor not None, int profile_count):
        self.feed = FeedCheck()
        self.ankles = AnkleCheck()
        self.axes = AxesCheck()
        self.cross_check = CrossCheck()
        self.ground = ground
        self.predictor = predictor
        self.stepper = Stepper()
        self.locator = locator
        self.terrain = terrain
        self.monitor = monitor
        self.profile_count = profile_count
        self.edge[:] = [NAN, NAN]
        self.forecast.reasons = NO_PREDICTION if predictor is None else 0
        for code in range(COMMAND_CODES):
            self.obeyed[code] = -1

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
        elif event.kind == PLAN and memcmp(&event.payload.plan, &self.plan, sizeof(Plan)) != 0:
            self.plan = event.payload.plan
            self.stepper.set_plan(&self.plan)
            self.monitor.reconsider()

    cdef void observe(self, const Event* event) noexcept nogil:
        cdef Admission admission = self.feed.admit(
            &event.payload.body, self.ankles.is_held(&event.payload.body), event.now, event.taken)
        if admission == REJECTED:
            return
        if admission == BREAKS:
            self.restart()
        cdef bint was_settled = self.ground.settled
        cdef uint32_t travel_faults = self.ankles.observe(
            &event.payload.body, self.ground.speed(), self.stepper.footprints.noise)
        travel_faults |= self.ground.advance(&event.payload.body, &self.ground_body)
        travel_faults |= self.terrain.treadmill.check_feet(&event.payload.body)
        cdef bint belt_found = (self.ground.settled and not was_settled
                                and (self.ground.velocity[0] or self.ground.velocity[1]))
        if belt_found or (self.motion_faults & (BELT_MISMATCH | FEED_FROZEN) and not travel_faults):
            self.terrain.clear()  # it was laid out at a wrong speed
        self.motion_faults = (travel_faults | self.axes.observe(&self.ground_body)
                              | (0 if self.ground.settled else LEARNING))
        self.locator.add_body(event.taken, &self.ground_body, self.ground.travel)
        self.terrain.meet(&self.ground_body)
        if belt_found:  # the samples so far were not in the ground frame
            self.restart_gait()
        self.stepper.observe(&self.ground_body)
        cdef const double* planted
        cdef int foot
        for foot in range(2):
            if self.stepper.footprints.feet[foot].landed:  # the other has had time to settle
                planted = self.stepper.footprints.feet[1 - foot].footprint[ANKLE]
                self.terrain.ramps.note_footprint(planted, height_around(
                    &self.terrain.columns, planted, self.terrain.view.heading))
        self.cross_check.check_body(&self.ground_body, self.stepper.heading.angle,
                                    self.stepper.footprints.rest())
        if self.predictor is not None:
            self.predictor.observe(&self.ground_body)
            self.forecast_is_due = True

    cdef void merge(self, const Event* event, const uint16_t* pixels) noexcept nogil:
        cdef const Depth* depth = &event.payload.depth
        cdef DepthFrame frame = DepthFrame(camera=depth.camera, pixels=pixels)
        cdef Sighting sighting
        cdef double toes[2][2]
        cdef float heading[2]
        cdef int foot
        for foot in range(2):
            self.terrain.legs.shoe_tip[foot] = self.monitor.fitter.shoes[foot].ahead[TOE]
        self.frame_faults = self.locator.locate(
            event.taken, &depth.camera_to_world if depth.has_pose else NULL, &sighting)
        if not self.frame_faults:
            self.frame_faults = self.terrain.merge(
                &frame, &sighting.camera_to_ground,
                &sighting.wearer if sighting.has_wearer else NULL, sighting.travel,
                self.ground.speed())
        if not self.frame_faults:
            self.has_depth = True
            self.depth_taken = event.taken
            self.stepper.face(self.terrain.view.heading)
            self.find_toes(toes, heading)
            self.ahead = look_ahead(&self.terrain.columns, self.terrain.ramps,
                                    leading_toe(toes, heading), heading)
            if has_edges(&self.ahead.ground):
                self.edge = self.ahead.edge
            if not self.terrain.repeats.stale:
                self.cross_check.check_view(event.taken, &sighting, self.terrain,
                                            self.stepper.footprints.rest())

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
        if command.code in (RESET, CONFIRM_GROUND):
            if command.number == self.obeyed[command.code]:  # a repeat, behind another's command
                return True
            if command.code == CONFIRM_GROUND and not self.confirm_ground():
                return False
            self.obeyed[command.code] = command.number
        if command.code == SET_BELT and hypot(value, command.values[1]) <= fastest_belt:
            self.ground.set_velocity(command.values)
        elif command.code == ESTIMATE_BELT:
            self.ground.set_velocity(NULL)
        elif command.code == RESET:
            self.restart()
            self.cross_check.scene.suspected_for = 0
            if self.predictor is not None:
                self.predictor.forget()
        elif (command.code == LOAD_PROFILE and 0 <= value <= self.profile_count
              and value == <int>value):
            if self.walker != <int>value:
                self.stepper.forget()
            self.walker = <int>value
            if self.predictor is not None:  # else the other computer has switched
                self.predictor.select_profile(self.walker)
        else:
            return command.code in (MARK, CONFIRM_GROUND)
        return True

    cdef void find_toes(self, double[2][2] toes, float* heading) noexcept nogil:
        cdef int foot, axis
        heading[0], heading[1] = cosf(self.stepper.heading.angle), sinf(self.stepper.heading.angle)
        for foot in range(2):
            for axis in range(2):
                toes[foot][axis] = (self.ground_body.ankle[foot][axis]
                                    + self.monitor.fitter.shoes[foot].ahead[TOE] * heading[axis])

    cdef bint confirm_ground(self) noexcept nogil:
        """False while it is not known where the toes are."""
        cdef double toes[2][2]
        cdef float heading[2]
        cdef int foot
        if self.stepper.footprints.samples == 0 or self.feed_faults:
            return False
        self.find_toes(toes, heading)
        for foot in range(2):
            self.terrain.confirm(toes[foot])
        self.monitor.reconsider()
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
            self.forecast.count = self.forecast.others.count = 0
            self.forecast.reasons = NO_PREDICTION

        cdef uint32_t gait_faults = self.choose_forecast()
        memset(verdict, 0, sizeof(Verdict))
        self.monitor.assess(
            now,
            outside_reasons | self.camera_faults(now)
            | self.terrain.treadmill.overstep(&self.judged, self.ground.travel,
                                              self.ground.velocity)
            | (feed_faults or self.motion_faults | gait_faults
               | self.cross_check.body_faults | self.cross_check.view_faults),
            &self.judged, &self.judged.others, &self.ground_body, &self.terrain.columns,
            &verdict.assessment)
        self.feed_faults = feed_faults
        if not feed_faults:
            for i in reversed(range(self.judged.count)):  # so that each foot's first one stays
                describe(&self.judged.swings[i], self.ground.travel,
                         &verdict.feet[self.judged.swings[i].foot])
        if not verdict.assessment.reasons & (BODY_FAULTS | GROUND_FAULTS) & ~UNSEEN_GROUND:
            self.measure_free_lengths(verdict)
        cdef double toes[2][2]
        cdef float heading[2]
        if not verdict.assessment.reasons & (BODY_FAULTS | GROUND_FAULTS) & ~(
                UNSEEN_GROUND | GAIT_UNPREDICTABLE | NO_PREDICTION):
            self.find_toes(toes, heading)
            verdict.ground = seen_from(&self.ahead, leading_toe(toes, heading), heading)
        for i in range(2):
            if verdict.assessment.hazard.probability > 0:
                verdict.assessment.hazard.position[i] -= self.ground.travel[i]
            advice = &verdict.assessment.advice[i]
            if advice.length or advice.width or advice.clearance:
                if verdict.feet[i].swinging:
                    self.stepper.assisted[i] = True
                if self.predictor is not None:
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
        verdict.plan = self.stepper.plan.number

    cdef uint32_t choose_forecast(self) noexcept nogil:
        """Fill in `judged`, and return its reasons."""
        cdef const Plan* plan
        cdef Intent intent
        cdef int foot, index
        cdef bint stepping = self.stepper.footprints.samples and (
            self.forecast.reasons == STANDING
            or self.stepper.plan.foot != NO_FOOT and not self.forecast.reasons)
        intent.grade = self.terrain.ramps.grade
        self.stepper.grade = intent.grade
        if stepping:
            self.stepper.forecast(&self.forecast, &self.judged, &self.judged.others)
        else:
            copy_forecast(&self.forecast, &self.judged)
        if self.monitor.paper:
            return self.judged.reasons
        for foot in range(2):
            plan = self.stepper.plan_of(foot)
            intent.planned[foot] = stepping and plan.foot == foot
            intent.clearance[foot] = plan.clearance
        intent.near_edges = distance(self.edge, self.ground_body.ankle[0]) < NEAR_EDGES
        cdef uint32_t faults = settle(&self.judged, &intent, &self.ground_body,
                                      self.monitor.fitter.shoes, &self.terrain.columns,
                                      &self.monitor.footholds)
        for index in reversed(range(self.judged.count)):
            self.stepper.footprints.feet[self.judged.swings[index].foot].due_rise = (
                self.monitor.footholds.each[index].end - self.monitor.footholds.each[index].start)
        return self.judged.reasons | faults

    cdef void measure_free_lengths(self, Verdict* verdict) noexcept nogil:
        cdef const FootOutlook* other
        cdef Stance stance
        cdef double beside[2]
        cdef double length
        cdef int foot, axis
        if self.monitor.footholds.each[0].start or self.monitor.footholds.each[1].start:
            return  # a length alone does not say which level a foot goes to
        self.stepper.stance(&stance)
        for foot in range(2):
            other = &verdict.feet[1 - foot]
            for axis in range(2):
                beside[axis] = self.ground_body.ankle[1 - foot][axis]
                if other.swinging and not verdict.feet[foot].swinging:
                    beside[axis] = other.landing[axis] + self.ground.travel[axis]
            length = free_length(self.ground_body.ankle[foot], beside, foot, &stance,
                                 &self.monitor.fitter.shoes[foot], &self.terrain.columns,
                                 &self.monitor.sweep.found)
            if not isnan(length):
                verdict.feet[foot].has_free_length, verdict.feet[foot].free_length = True, length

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
        self.forecast.count = self.judged.count = 0
        if self.predictor is None:
            self.forecast.reasons = NO_PREDICTION
        self.restart_gait()

    cdef void restart_gait(self) noexcept nogil:
        """A plan ends too, and counts as new if it is sent again."""
        self.stepper.restart()
        self.cross_check.restart()
        memset(&self.plan, 0, sizeof(Plan))
        if self.predictor is not None:
            self.predictor.restart()
            self.forecast_is_due = True
