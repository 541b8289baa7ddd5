"""Each stripe by itself: from its signal to the load on it, and when a contact starts."""

from libc.math cimport M_PI, cos, fabs, isfinite, sqrt
from libc.stdint cimport int64_t, uint8_t

import numpy as np

cdef enum:
    MEMORY = 256                    # samples, for the widest filter at the highest rate

# These hold on a quiet floor, and grow with a stripe's noise.
cdef double EDGE = 300              # N/s: a load rising faster than this is an edge
cdef double TOUCH = 30              # N: an edge that builds this much load is a contact
cdef double DRIFT = 25              # N after 1 s: how far the sum of the noise may wander
cdef double CREEP = 80              # N/s: the most that one sample may say against the offset
cdef double QUIET = 4.5             # N/sqrt(s): the median size of that floor's filtered noise

cdef double FORGET = 0.15           # s in which an idle stripe's load is forgotten
cdef double SETTLE = 10             # s over which an idle stripe's offset is averaged
cdef double STANDING = 2            # s without an edge, after which a load is no step's


cdef struct Stripe:
    double signal                   # the last sample
    double raw[MEMORY]              # change of load in N, with hum, by sample number
    double change[MEMORY]           # and without
    double before, after            # sums of the changes on each side of the filter's centre
    double offset, load
    double excess                   # how much noisier than QUIET the stripe is; 0: no more
    int64_t idle                    # samples averaged into the offset
    int64_t age                     # samples since the contact began; 0 if there is none
    int64_t calm                    # samples since the last edge
    double slide                    # samples of one unbroken edge; negative if it falls
    int64_t unchanged               # samples with the very same signal, or none


cdef inline double median(double a, double b, double c) noexcept nogil:
    return max(min(a, b), min(max(a, b), c))


cdef class StripeFilter:
    cdef Stripe[::1] stripes
    cdef double rate, sensitivity, retention, notch
    cdef int lag                    # samples between the hum filter's three taps
    cdef int side                   # samples in each FIR of the FIR-median hybrid filter
    cdef int centre                 # how many samples ago that filter's centre is
    cdef int64_t count

    def __init__(self, layout):
        cdef Stripe[1] sample
        self.stripes = np.zeros(layout.stripes, np.asarray(<Stripe[:1]>&sample[0]).dtype)
        self.rate, self.sensitivity = layout.rate, layout.sensitivity
        self.retention = layout.retention
        self.side = layout.samples(0.03)
        self.lag = layout.samples(0.5 / layout.mains)
        self.notch = 1 / (2 - 2 * cos(2 * M_PI * layout.mains * self.lag / layout.rate))
        self.centre = self.side + 2 * self.lag  # the hum filter smears a spike that far

    @property
    def dead(self):
        """The stripes that have shown not even noise for two seconds, while most others have."""
        silent = np.asarray(self.stripes)["unchanged"] > STANDING * self.rate
        return silent & (2 * silent.sum() < len(silent))

    def feed(self, const double[:, ::1] signal not None):
        """Each sample's change of load (N), load (N), and whether a contact starts with it."""
        if signal.shape[1] != self.stripes.shape[0]:
            raise ValueError("the signal has the wrong number of stripes")
        shape = signal.shape[0], signal.shape[1]
        arrays = np.empty(shape), np.empty(shape), np.empty(shape, np.uint8)
        cdef double[:, ::1] changes = arrays[0], loads = arrays[1]
        cdef uint8_t[:, ::1] onsets = arrays[2]
        cdef Py_ssize_t t, i
        cdef Stripe* stripe
        with nogil:
            for t in range(signal.shape[0]):
                self.count += 1
                for i in range(signal.shape[1]):
                    stripe = &self.stripes[i]
                    self.follow(stripe, self.edge(stripe, self.clean(stripe, signal[t, i])))
                    self.learn(stripe)
                    changes[t, i] = self.past(stripe, self.centre)
                    loads[t, i] = stripe.load if stripe.age else 0
                    onsets[t, i] = stripe.age == 1
        return arrays

    cdef inline double past(self, const Stripe* stripe, int samples) noexcept nogil:
        return stripe.change[(self.count - samples) & (MEMORY - 1)]

    cdef inline double clean(self, Stripe* stripe, double signal) noexcept nogil:
        """Undo the amplifier, and take off its offset and the hum."""
        cdef double raw = 0, middle = stripe.raw[(self.count - self.lag) & (MEMORY - 1)]
        cdef double oldest = stripe.raw[(self.count - 2 * self.lag) & (MEMORY - 1)]
        stripe.unchanged += 1
        if isfinite(signal):
            if signal != stripe.signal:
                stripe.unchanged = 0
            raw = (signal - self.retention * stripe.signal) / self.sensitivity - stripe.offset
            stripe.signal = signal
        stripe.raw[self.count & (MEMORY - 1)] = raw
        return middle + self.notch * (raw - 2 * middle + oldest)

    cdef inline double edge(self, Stripe* stripe, double change) noexcept nogil:
        """The FIR-median hybrid filter: it keeps a step's edges, and drops spikes and noise."""
        stripe.change[self.count & (MEMORY - 1)] = change
        stripe.after += change - self.past(stripe, self.side)
        stripe.before += (self.past(stripe, 2 * self.centre - self.side + 1)
                          - self.past(stripe, 2 * self.centre + 1))
        return self.rate * median(stripe.before / self.side, self.past(stripe, self.centre),
                                  stripe.after / self.side)

    cdef inline void follow(self, Stripe* stripe, double edge) noexcept nogil:
        stripe.load += self.past(stripe, self.centre)
        cdef double scale = 1 + stripe.excess
        stripe.calm = 0 if fabs(edge) > scale * EDGE else stripe.calm + 1
        if stripe.calm or edge * stripe.slide < 0:
            stripe.slide = 0
        else:
            stripe.slide += 1 if edge > 0 else -1
        if stripe.age == 0:
            stripe.load = max(stripe.load, 0) * (1 - 1 / (FORGET * self.rate))
            stripe.age = edge > scale * EDGE and stripe.load > scale * TOUCH
        elif stripe.calm > STANDING * self.rate or (
                stripe.calm and stripe.load < scale * DRIFT * sqrt(stripe.age / self.rate)):
            stripe.age, stripe.load = 0, 0
        else:
            stripe.age += 1

    cdef inline void learn(self, Stripe* stripe) noexcept nogil:
        """The amplifier's offset and noise, from the times when nobody is on the stripe."""
        cdef double scale = 1 + stripe.excess, limit = scale * CREEP / self.rate
        cdef double error = self.past(stripe, 3 * self.centre)  # well before any load that is due
        if fabs(stripe.slide) > STANDING * self.rate:   # no load does that: the offset is wrong
            stripe.idle, stripe.age, stripe.load, stripe.slide = 0, 0, 0, 0
        if stripe.age == 0:         # up and down by equal steps, which settles on the median
            scale *= 1 + (1 if fabs(error) * sqrt(self.rate) > scale * QUIET else -1) / self.rate
            stripe.excess = max(scale - 1, 0)
        if stripe.idle < 0.3 * self.rate:
            error = stripe.raw[self.count & (MEMORY - 1)]
        elif stripe.age == 0 and stripe.calm > 0.3 * self.rate:
            error = median(-limit, error, limit)
        else:
            return
        stripe.idle += 1
        stripe.offset += error / min(stripe.idle, SETTLE * self.rate)
