"""Applies and relearns the slopes."""

from tripcore.gait.context cimport OUTCOME
from tripcore.gait.template cimport ANKLE_DEVIATIONS
from tripcore.simd cimport vectorised

cdef float MEMORY = 1000        # steps
cdef float OUTLIER = 0.06       # m of deviation at which a sample counts half


cdef void regress(Slopes slopes, const Match* matched, Outcome* out) noexcept nogil:
    cdef int pelvis = matched.has_pelvis != 0, i, j
    cdef int phase = min(<int>(matched.nearness * (PHASES - 1)), PHASES - 2)
    cdef float later = matched.nearness * (PHASES - 1) - phase, early, late
    cdef float sums[OUTPUTS]
    for j in range(OUTPUTS):
        sums[j] = (<const float*>matched.outcomes)[j]
    for i in range(DEVIATIONS if pelvis else ANKLE_DEVIATIONS):
        early, late = (1 - later) * matched.deviation[i], later * matched.deviation[i]
        for j in range(OUTPUTS):
            sums[j] += early * slopes[pelvis][phase][i][j] + late * slopes[pelvis][phase + 1][i][j]
    for j in range(OUTPUTS):
        (<float*>out)[j] = sums[j]


cdef vectorised add_outer(float* moments, const float* row, int size, float weight) noexcept nogil:
    cdef float own[COLUMNS]
    cdef float share
    cdef Py_ssize_t i, j
    for j in range(COLUMNS):
        own[j] = row[j]
    for i in range(size):
        share = weight * own[i]
        for j in range(COLUMNS):
            moments[i * COLUMNS + j] += share * own[j]


cdef void accumulate(Moments own, const Match* matched, const Outcome* outcome,
                     float weight) noexcept nogil:
    cdef int phase = min(<int>(matched.nearness * (PHASES - 1)), PHASES - 2), pelvis, size, i
    cdef float later = matched.nearness * (PHASES - 1) - phase, oddness = 0
    cdef float row[COLUMNS]
    for i in range(DEVIATIONS):
        row[i] = matched.deviation[i]
        oddness += row[i] * row[i] / 8
    for i in range(OUTCOME):
        row[DEVIATIONS + i] = (<const float*>outcome)[i] - (<const float*>matched.outcomes)[i]
        oddness += row[DEVIATIONS + i] ** 2 / 2
    weight *= PHASES / (1 + (oddness / (OUTLIER * OUTLIER)) ** 2)
    for pelvis in range(1 + (matched.has_pelvis != 0)):
        size = DEVIATIONS if pelvis else ANKLE_DEVIATIONS
        add_outer(own[pelvis][phase][0], row, size, weight * (1 - later))
        add_outer(own[pelvis][phase + 1][0], row, size, weight * later)


cdef void fade(Moments own, int has_pelvis, int phase) noexcept nogil:
    cdef float* moments = own[has_pelvis][phase][0]
    cdef float kept = 1 - 1 / MEMORY
    cdef int i
    for i in range(DEVIATIONS * COLUMNS):
        moments[i] *= kept


cdef vectorised eliminate(double* rows, int size) noexcept nogil:
    """Solves for the last columns. The matrix is positive definite, so it needs no pivoting."""
    cdef double pivot[COLUMNS]
    cdef double share
    cdef Py_ssize_t i, j, k
    for k in range(size):
        share = 1 / max(rows[k * COLUMNS + k], 1e-9)
        for j in range(COLUMNS):
            pivot[j] = share * rows[k * COLUMNS + j]
        for i in range(k + 1, size):
            share = rows[i * COLUMNS + k]
            for j in range(COLUMNS):
                rows[i * COLUMNS + j] -= share * pivot[j]
        for j in range(COLUMNS):
            rows[k * COLUMNS + j] = pivot[j]
    for k in range(size - 1, 0, -1):
        for j in range(OUTCOME):
            pivot[j] = rows[k * COLUMNS + DEVIATIONS + j]
        for i in range(k):
            share = rows[i * COLUMNS + k]
            for j in range(OUTCOME):
                rows[i * COLUMNS + DEVIATIONS + j] -= share * pivot[j]


cdef void solve(const Regression* population, Moments own, int has_pelvis, int phase,
                Slopes slopes) noexcept nogil:
    cdef double rows[DEVIATIONS][COLUMNS]
    cdef int size = DEVIATIONS if has_pelvis else ANKLE_DEVIATIONS, i, j
    for i in range(size):
        for j in range(COLUMNS):
            rows[i][j] = population.moments[has_pelvis][phase][i][j] + own[has_pelvis][phase][i][j]
    eliminate(rows[0], size)
    for i in range(size):
        for j in range(OUTCOME):
            slopes[has_pelvis][phase][i][j] = rows[i][DEVIATIONS + j]
