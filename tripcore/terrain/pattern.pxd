# The part of a camera's noise that is fixed to the image. It would be dragged along the floor in
# streaks that no averaging removes, so it is learned from the floor that passes, and taken away.
# Nothing is learned while the camera is still over the ground: that would learn the scene.
from tripcore.terrain.samples cimport MAX_SAMPLES, Samples

cdef class FixedPattern:
    cdef float bias[MAX_SAMPLES]    # of each sample's height, for each m of depth
    cdef int columns, rows          # of the samples that it fits; 0 before the first frame
    cdef double trail[2]            # a running mean of the camera's place
    cdef double travelled           # m over which it has been learned
    cdef float gain                 # for this frame
    cdef float likeness             # correlation of this frame's remaining noise with the map's

    # `camera` is x and y in the ground frame.
    cdef void advance(self, Samples samples, const double* camera) noexcept nogil
    # From heights that have had the bias taken off. `noise` is for each m of depth.
    cdef void learn(self, Samples samples, const float* heights, float noise) noexcept nogil
