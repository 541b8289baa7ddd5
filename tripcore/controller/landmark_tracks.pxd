# A thing on the floor keeps its place in the ground frame, if the camera's pose is right. With a
# wrong heading it slips sideways as the wearer walks, and when the camera is knocked it leaps.
from tripcore.terrain.landmarks cimport MAX_LANDMARKS, Landmark, Landmarks

cdef struct Track:              # of a landmark
    Landmark last
    float approach              # m nearer than the pose explains, since the feet came to rest
    float mean_approach
    float missed                # s since it was last found
    int seen, jumped            # frames in which it was found: in all, and since it leapt aside
    int slipped                 # frames in a row
    bint anchored               # the rest is as it was when the track was anchored
    double place[2]             # ground frame
    double camera[2]
    float range, bearing, width, turning

cdef struct Tracks:
    int count
    Track each[MAX_LANDMARKS]


cdef inline double frame_lag() noexcept nogil:
    return 0.15  # s, at most


# Gives each landmark the track that led to it, or a new one. The camera has moved by `x` and `y`,
# and has lately turned at `turning` rad/s.
cdef void follow(Tracks* tracks, const Landmarks* landmarks, float x, float y, double elapsed,
                 float turning) noexcept nogil
# 1 if the landmark has slipped, -1 if it has held its place for long enough, or 0.
cdef int slip(Track* track, const double* camera, float turning) noexcept nogil
