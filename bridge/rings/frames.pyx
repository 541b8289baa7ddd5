"""The camera's rings. Times are seconds on the host's monotonic clock."""

from libc.string cimport memset

from tripcore.terrain.frame cimport MAX_HEIGHT, MAX_WIDTH

import struct
from collections import namedtuple

import numpy as np

from tripcore.codes import Reason
from tripcore.terrain.intrinsics import Intrinsics

DepthRecord = namedtuple("DepthRecord", "number taken reasons pixels camera camera_to_world")
ColourRecord = namedtuple("ColourRecord", "number taken pixels")
_COLOUR_HEADER = struct.Struct("dII")  # taken, height, width


cdef class DepthRing(Ring):
    def __init__(self, slots):
        Ring.__init__(self, slots, sizeof(DepthHeader) + 2 * MAX_WIDTH * MAX_HEIGHT)

    def write(self, double taken, depth, camera, camera_to_world=None, reasons=0):
        cdef DepthHeader header = blank_header(reasons)
        header.taken = taken
        header.camera = vars(camera)
        if camera_to_world is not None:
            header.has_pose = 1
            header.camera_to_world.rotation = camera_to_world[:3, :3]
            header.camera_to_world.position = camera_to_world[:3, 3]
        self.write_bytes((<char*>&header)[:sizeof(header)], camera.checked(depth))

    def write_fault(self, reasons):
        """Say why there are no frames."""
        cdef DepthHeader header = blank_header(reasons)
        self.write_bytes((<char*>&header)[:sizeof(header)])

    def _decode(self, number, bytearray record):
        cdef DepthHeader* header = <DepthHeader*><char*>record
        pixels = camera = pose = None
        if header.camera.width:
            camera = Intrinsics(**<dict>header.camera)
            pixels = np.frombuffer(record, np.uint16, offset=sizeof(DepthHeader))
            pixels = pixels.reshape(camera.height, camera.width)
        if header.has_pose:
            pose = np.eye(4)
            pose[:3, :3] = header.camera_to_world.rotation
            pose[:3, 3] = header.camera_to_world.position
        return DepthRecord(number, header.taken, Reason(header.reasons), pixels, camera, pose)


cdef DepthHeader blank_header(uint32_t reasons) noexcept:
    cdef DepthHeader header
    memset(&header, 0, sizeof(header))
    header.reasons = reasons
    return header


cdef class ColourRing(Ring):
    def __init__(self, slots):
        Ring.__init__(self, slots, _COLOUR_HEADER.size + 3 * MAX_WIDTH * MAX_HEIGHT)

    def write(self, taken, rgb):
        """`rgb` is (height, width, 3) uint8."""
        height, width, _ = rgb.shape
        self.write_bytes(_COLOUR_HEADER.pack(taken, height, width), np.ascontiguousarray(rgb))

    def _decode(self, number, record):
        taken, height, width = _COLOUR_HEADER.unpack_from(record)
        pixels = np.frombuffer(record, np.uint8, offset=_COLOUR_HEADER.size)
        return ColourRecord(number, taken, pixels.reshape(height, width, 3))
