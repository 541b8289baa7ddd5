# A 3-D probabilistic movement primitive with full covariance, as in Bobek et al. (ERK 2019).
#
# Conditioning on the points one at a time gives the same Gaussian as the paper's batch formula, at
# a fixed cost. The path and its variance are updated along with the weights, not computed anew.
from tripcore.gait.forecast cimport PATH_POINTS

cdef enum:
    BASIS = 10                  # functions an axis
    WEIGHTS = 30                # axis by axis
    PADDED = 32                 # rows are whole vectors; the padding stays zero

cdef struct Primitive:
    double mean[PADDED]
    double covariance[WEIGHTS][PADDED]
    double path[3][PATH_POINTS]         # Φμ
    double variance[3][PATH_POINTS]     # the diagonal of ΦΣΦᵀ

# From NumPy's (30,) and (30, 30).
cdef int load(Primitive* primitive, mean, covariance) except -1
cdef void basis_at(double phase, double* out) noexcept nogil
# w = (ΦᵀΦ + λI)⁻¹Φᵀτ for one axis of a path of PATH_POINTS.
cdef void fit_weights(const double* path, double* weights) noexcept nogil
# Fill in `path` and `variance` from `mean` and `covariance`.
cdef void tabulate(Primitive* primitive) noexcept nogil
# Add one point, seen with variance `noise` on each axis. `posterior` may be `prior` itself.
cdef void condition(const Primitive* prior, double phase, const double* point, double noise,
                    Primitive* posterior) noexcept nogil
# The covariance of the path's point `first` on one axis with every point on an axis.
cdef void covariance_with(const Primitive* primitive, int first, int first_axis, int axis,
                          double* out) noexcept nogil
