cimport cython

cdef double WINDOW = 0.3
cdef double TOLERANCE = 0.15        # of the sender's rate; Simulink's pacing is only approximate
cdef double LARGEST_STEP = 0.1      # one sample's share, so that one pause or jump is no fault
cdef double FIRST_BACKLOG = 2.0     # that may have waited in the socket as the loop started
cdef double BURST = 20              # times as fast as real time
cdef double RAISE_AT = 0.15, LOWER_AT = 0.075, MOST_OWED = 0.2


cdef inline double add_up(double owed, double step) noexcept nogil:
    return min(max(owed + min(step, LARGEST_STEP), 0), MOST_OWED)


@cython.final
cdef class SenderClock:
    cdef double taken(self, double stamp, double arrival) noexcept nogil:
        cdef double offset = arrival - stamp
        if self.started and stamp >= self.last_stamp:
            self.judge_pace(stamp, arrival)
        else:  # the sender started, or started again
            self.least[:] = [offset, offset]
            self.window_opened, self.backlog = arrival, FIRST_BACKLOG
        # The window before is kept however old: after a gap, only it can expose a backlog.
        if arrival - self.window_opened > WINDOW:
            self.least[:] = [offset, self.least[0]]
            self.window_opened = arrival
        self.least[0] = min(self.least[0], offset)
        self.started, self.last_stamp, self.last_arrival = True, stamp, arrival
        return min(stamp + min(self.least[0], self.least[1]), arrival)

    cdef void judge_pace(self, double stamp, double arrival) noexcept nogil:
        cdef double elapsed = arrival - self.last_arrival
        # A burst that only makes up for a delay does not lower the least offset, so it is no gain.
        cdef double gained = max(min(self.least[0], self.least[1]) - (arrival - stamp), 0)
        cdef double lost = elapsed - (stamp - self.last_stamp)
        cdef double limit = LOWER_AT if self.pace else RAISE_AT
        self.backlog = self.backlog - gained if gained > BURST * elapsed else 0
        gained *= self.backlog <= 0
        self.ahead = add_up(self.ahead, gained - TOLERANCE * elapsed)
        self.behind = add_up(self.behind, lost - TOLERANCE * elapsed)
        self.pace = 1 if self.ahead > limit else -1 if self.behind > limit else 0
        self.last_fault = self.pace or self.last_fault

    def __call__(self, stamp, arrival):
        return self.taken(stamp, arrival)
