"""The conditioning kernel, and a Python handle on it."""

from libc.math cimport exp, isfinite, sqrt

from tripcore.gait.structs cimport array_of, fill
from tripcore.simd cimport doubles_out, vectorised

import numpy as np

from tripcore.errors import InputError
from tripcore.gait import basis

cdef double PHI[BASIS][PATH_POINTS]
cdef double PROJECTION[BASIS][PATH_POINTS]
cdef double BELL[BASIS]
fill(PHI, sizeof(PHI), basis.basis(BASIS).T)
fill(PROJECTION, sizeof(PROJECTION), basis.projection(BASIS))
fill(BELL, sizeof(BELL), np.exp(-0.5 * np.arange(BASIS) ** 2))


cdef void basis_at(double phase, double* out) noexcept nogil:
    # exp(-(u - k)²/2) is exp(u)^k exp(-k²/2) times a factor that normalising removes.
    cdef double ratio = exp(phase * (BASIS - 1)), power = 1, total = 0
    cdef int k
    for k in range(BASIS):
        out[k] = power * BELL[k]
        total += out[k]
        power *= ratio
    total = 1 / total
    for k in range(BASIS):
        out[k] *= total


cdef void fit_weights(const double* path, double* weights) noexcept nogil:
    cdef int k, point
    for k in range(BASIS):
        weights[k] = 0
        for point in range(PATH_POINTS):
            weights[k] += PROJECTION[k][point] * path[point]


cdef inline void blend(const double* shares, const double* rows, double* out) noexcept nogil:
    """Sum BASIS rows of 32: of PHI, which turns weights into a path, or of a covariance."""
    cdef double total
    cdef Py_ssize_t k, i
    for i in range(PADDED):
        total = 0
        for k in range(BASIS):
            total += shares[k] * rows[k * PADDED + i]
        out[i] = total


cdef void tabulate(Primitive* primitive) noexcept nogil:
    cdef double row[PATH_POINTS]
    cdef int axis, k, point
    for axis in range(3):
        blend(&primitive.mean[axis * BASIS], PHI[0], primitive.path[axis])
        for point in range(PATH_POINTS):
            primitive.variance[axis][point] = 0
        for k in range(BASIS):
            blend(&primitive.covariance[axis * BASIS + k][axis * BASIS], PHI[0], row)
            for point in range(PATH_POINTS):
                primitive.variance[axis][point] += PHI[k][point] * row[point]


cdef void covariance_with(const Primitive* primitive, int first, int first_axis, int axis,
                          double* out) noexcept nogil:
    project(primitive.covariance[first_axis * BASIS], first, axis, out)


cdef vectorised project(const double* rows, int first, int axis, doubles_out out) noexcept nogil:
    cdef double shares[BASIS]
    cdef double row[PADDED]
    cdef int k
    for k in range(BASIS):
        shares[k] = PHI[k][first]
    blend(shares, rows, row)
    blend(&row[axis * BASIS], PHI[0], out)


cdef vectorised update(Primitive* primitive, const double* phi, const double* point,
                       double noise) noexcept nogil:
    # With Σ₀ + ΦΣΦᵀ = CCᵀ and G = C⁻¹ΦΣ, the update is Σ' = Σ - GᵀG, which stays symmetric.
    cdef double gains[3][PADDED]
    cdef double row[PATH_POINTS]
    cdef double surprise[3]
    cdef double total, first, second, third
    cdef Py_ssize_t axis, other, i, k
    for axis in range(3):
        blend(phi, primitive.covariance[axis * BASIS], gains[axis])
        surprise[axis] = point[axis] - along(phi, &primitive.mean[axis * BASIS])
    for axis in range(3):
        for other in range(axis):
            total = along(phi, &gains[other][axis * BASIS])
            surprise[axis] -= total * surprise[other]
            for i in range(PADDED):
                gains[axis][i] -= total * gains[other][i]
        total = 1 / sqrt(noise + max(along(phi, &gains[axis][axis * BASIS]), 0))
        surprise[axis] *= total
        for i in range(PADDED):
            gains[axis][i] *= total
    for i in range(PADDED):
        primitive.mean[i] += (surprise[0] * gains[0][i] + surprise[1] * gains[1][i]
                              + surprise[2] * gains[2][i])
    for k in range(WEIGHTS):
        first, second, third = gains[0][k], gains[1][k], gains[2][k]
        for i in range(PADDED):
            primitive.covariance[k][i] -= (first * gains[0][i] + second * gains[1][i]
                                           + third * gains[2][i])
    for axis in range(3):
        for other in range(3):
            blend(&gains[other][axis * BASIS], PHI[0], row)
            for i in range(PATH_POINTS):
                primitive.path[axis][i] += surprise[other] * row[i]
                primitive.variance[axis][i] -= row[i] * row[i]


cdef inline double along(const double* phi, const double* weights) noexcept nogil:
    cdef double total = 0
    cdef int k
    for k in range(BASIS):
        total += phi[k] * weights[k]
    return total


cdef void condition(const Primitive* prior, double phase, const double* point, double noise,
                    Primitive* posterior) noexcept nogil:
    cdef double phi[BASIS]
    basis_at(phase, phi)
    if posterior != prior:
        posterior[0] = prior[0]
    update(posterior, phi, point, noise)


cdef int load(Primitive* primitive, mean, covariance) except -1:
    padding = (0, PADDED - WEIGHTS)
    fill(primitive.mean, sizeof(primitive.mean), np.pad(np.float64(mean), padding))
    fill(primitive.covariance, sizeof(primitive.covariance),
         np.pad(np.float64(covariance), [(0, 0), padding]))
    tabulate(primitive)


cdef table(const double* values, int rows):
    return array_of(values, np.dtype((float, (rows, PADDED))))


cdef class ProMP:
    """A Gaussian over 30 weights: `mean` (30,) and `covariance` (30, 30), axis by axis."""

    cdef Primitive prior, posterior

    def __init__(self, mean, covariance):
        mean, covariance = np.asarray(mean, float), np.asarray(covariance, float)
        if mean.shape != (WEIGHTS,) or covariance.shape != (WEIGHTS, WEIGHTS):
            raise InputError("a ProMP needs a mean of shape (30,) and a covariance of (30, 30)")
        if not (np.isfinite(mean).all() and np.isfinite(covariance).all()):
            raise InputError("a ProMP's mean and covariance must be finite")
        load(&self.prior, mean, covariance)
        self.posterior = self.prior

    def condition(self, double phase, double x, double y, double z, double noise,
                  bint afresh=False):
        """Add a point seen with variance `noise`. `afresh` first drops the points added so far."""
        cdef double[3] point = [x, y, z]
        if not (0 <= phase <= 1 and noise > 0 and isfinite(x + y + z + noise)):
            raise InputError("conditioning needs a phase in 0..1, a finite point and noise above 0")
        condition(&self.prior if afresh else &self.posterior, phase, point, noise, &self.posterior)

    @property
    def mean(self):
        return table(self.posterior.mean, 1)[0, :WEIGHTS]

    @property
    def covariance(self):
        return table(self.posterior.covariance[0], WEIGHTS)[:, :WEIGHTS]

    @property
    def path(self):
        """The mean at 32 evenly spaced phases, (32, 3)."""
        return table(self.posterior.path[0], 3).T

    @property
    def variance(self):
        return table(self.posterior.variance[0], 3).T
