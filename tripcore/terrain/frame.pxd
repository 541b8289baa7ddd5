# One depth image. The camera's axes are x right, y down, z forward.
from libc.stdint cimport int32_t, uint16_t

cdef enum:
    MAX_WIDTH = 1280
    MAX_HEIGHT = 800

cdef struct Pinhole:
    int32_t width, height       # pixels
    double fx, fy, cx, cy       # pixels
    double depth_scale          # m for one count of a pixel

cdef struct DepthFrame:
    Pinhole camera
    const uint16_t* pixels      # row by row with no padding; distance along z, 0 for no data
