# Notices a camera that shows the same few images again.
#
# A sensor's noise cannot repeat. A rendered image can, but not once the pose says that the camera
# has tilted, risen or travelled.
from libc.math cimport fabs, hypot
from libc.stdint cimport uint64_t

from tripcore.rigid cimport Pose

cdef enum:
    REMEMBERED = 4              # images
    NOISY_REPEATS = 8           # a program may well pass one frame on a few times
    MOVED_REPEATS = 3

cdef struct Repeats:
    uint64_t fingerprints[REMEMBERED]
    int newest, count
    Pose camera                 # as given with the last new image
    bint stale                  # this image cannot show where the camera now is


cdef inline bint is_frozen(Repeats* repeats, uint64_t fingerprint, const Pose* camera,
                           bint noisy) noexcept nogil:
    cdef const Pose* first = &repeats.camera
    cdef double tilt = 0
    cdef bint repeated = False
    cdef int k
    for k in range(REMEMBERED):
        repeated |= repeats.fingerprints[k] == fingerprint
    if not repeated:
        repeats.newest = (repeats.newest + 1) % REMEMBERED
        repeats.fingerprints[repeats.newest] = fingerprint
        repeats.count, repeats.camera, repeats.stale = 0, camera[0], False
        return False
    for k in range(3):
        tilt += fabs(camera.rotation[2][k] - first.rotation[2][k])
    repeats.count = min(repeats.count + 1, <int>NOISY_REPEATS)
    repeats.stale |= tilt > 0.05 or fabs(camera.position[2] - first.position[2]) > 0.04 or (
        hypot(camera.position[0] - first.position[0],
              camera.position[1] - first.position[1]) > 0.05)
    return repeats.count >= (MOVED_REPEATS if repeats.stale else NOISY_REPEATS) and (
        noisy or repeats.stale)
