"""Each stripe by itself: from its signal to the load on it, and when a contact starts."""

from libc.math cimport M_PI, cos, fabs, isfinite, sqrt
from libc.stdint cimport int64_t, uint8_t

import numpy as np

cdef enum:
    MEMORY = 128                    # samples, for the widest filter at the highest rate

cdef double EDGE = 300              # N/s: a load rising faster than this is an edge
cdef double TOUCH = 30              # N: an edge that builds this much load is a contact
cdef double DRIFT = 25              # N after 1 s: how far the sum of the noise may wander
cdef double FORGET = 0.15           # s in which an idle stripe's load is forgotten
cdef double SETTLE = 10             # s over which an idle stripe's offset is averaged
cdef double CREEP = 80              # N/s: the most that one sample may say against the offset
cdef double STANDING = 2            # s without an edge, after which a load is no step's


cdef struct Stripe:
    double signal                   # the last sample
    double raw[2]                   # the last two changes of load, with hum
    double change[MEMORY]           # N per sample, by sample number
    double before, after            # sums of the changes on each side of the filter's centre
    double offset, load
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
    cdef int side                   # samples in each FIR of the FIR-median hybrid filter
    cdef int64_t count

    def __init__(self, layout):
        cdef Stripe[1] sample
        self.stripes = np.zeros(layout.stripes, np.asarray(<Stripe[:1]>&sample[0]).dtype)
        self.rate, self.sensitivity = layout.rate, layout.sensitivity
        self.retention = layout.retention
        self.side = layout.samples(0.03)
        # Three taps cancel the hum. Where it is slow beside the rate they would amplify noise.
        cdef double cosine = cos(2 * M_PI * layout.mains / layout.rate)
        self.notch = 1 / (2 - 2 * cosine) if cosine < 0.1 else 0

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
                    self.learn_offset(stripe)
                    changes[t, i] = self.past(stripe, self.side)
                    loads[t, i] = stripe.load if stripe.age else 0
                    onsets[t, i] = stripe.age == 1
        return arrays

    cdef inline double past(self, const Stripe* stripe, int samples) noexcept nogil:
        return stripe.change[(self.count - samples) & (MEMORY - 1)]

    cdef inline double clean(self, Stripe* stripe, double signal) noexcept nogil:
        """Undo the amplifier, and take off its offset and the hum."""
        cdef double raw = 0, change
        stripe.unchanged += 1
        if isfinite(signal):
            if signal != stripe.signal:
                stripe.unchanged = 0
            raw = (signal - self.retention * stripe.signal) / self.sensitivity - stripe.offset
            stripe.signal = signal
        change = stripe.raw[0] + self.notch * (raw - 2 * stripe.raw[0] + stripe.raw[1])
        stripe.raw[1], stripe.raw[0] = stripe.raw[0], raw
        return change

    cdef inline double edge(self, Stripe* stripe, double change) noexcept nogil:
        """The FIR-median hybrid filter: it keeps a step's edges, and drops spikes and noise."""
        stripe.change[self.count & (MEMORY - 1)] = change
        stripe.after += change - self.past(stripe, self.side)
        stripe.before += self.past(stripe, self.side + 1) - self.past(stripe, 2 * self.side + 1)
        return self.rate * median(stripe.before / self.side, self.past(stripe, self.side),
                                  stripe.after / self.side)

    cdef inline void follow(self, Stripe* stripe, double edge) noexcept nogil:
        stripe.load += self.past(stripe, self.side)
        stripe.calm = 0 if fabs(edge) > EDGE else stripe.calm + 1
        if stripe.calm or edge * stripe.slide < 0:
            stripe.slide = 0
        else:
            stripe.slide += 1 if edge > 0 else -1
        if stripe.age == 0:
            stripe.load = max(stripe.load, 0) * (1 - 1 / (FORGET * self.rate))
            stripe.age = edge > EDGE and stripe.load > TOUCH
        elif stripe.calm > STANDING * self.rate or (
                stripe.calm and stripe.load < DRIFT * sqrt(stripe.age / self.rate)):
            stripe.age, stripe.load = 0, 0
        else:
            stripe.age += 1

    cdef inline void learn_offset(self, Stripe* stripe) noexcept nogil:
        cdef double error
        if fabs(stripe.slide) > STANDING * self.rate:   # no load does that: the offset is wrong
            stripe.idle, stripe.age, stripe.load, stripe.slide = 0, 0, 0, 0
        if stripe.idle < 0.3 * self.rate:
            error = stripe.raw[0]
        elif stripe.age == 0 and stripe.calm > 0.3 * self.rate:
            # Looking back, and limiting it, keeps out the slow start of a load.
            error = median(-CREEP, self.past(stripe, 4 * self.side) * self.rate, CREEP) / self.rate
        else:
            return
        stripe.idle += 1
        stripe.offset += error / min(stripe.idle, SETTLE * self.rate)
