# How long a step each foot may take. Any length up to it can be chosen, so every hazard from
# beside the other foot onward counts, however low. One before that only has to pass under the sole.
from tripcore.gait.forecast cimport Stance
from tripcore.risk.shoe cimport Shoe
from tripcore.risk.strip cimport Cells
from tripcore.terrain.columns cimport Columns


# For the ankle at `ankle`, in m ahead of the one at `other`; NaN if its way begins unseen.
# `found` is scratch.
cdef double free_length(const double* ankle, const double* other, int foot, const Stance* stance,
                        const Shoe* shoe, const Columns* columns, Cells* found) noexcept nogil
