"""Pictures as ROS 2 sensor_msgs/Image in CDR, which Foxglove shows and which holds raw pixels."""

import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

SCHEMA_NAME = "sensor_msgs/msg/Image"
SCHEMA = f"""std_msgs/Header header
uint32 height
uint32 width
string encoding
uint8 is_bigendian
uint32 step
uint8[] data
{"=" * 80}
MSG: std_msgs/Header
builtin_interfaces/Time stamp
string frame_id
{"=" * 80}
MSG: builtin_interfaces/Time
int32 sec
uint32 nanosec
""".encode()

# The little-endian mark, then the fields up to the pixels. Strings count their closing zero; the
# padding after "camera" and after either encoding's name is what CDR's alignment asks for.
_HEAD = struct.Struct("<4s iI I8s II I8s II")
_LITTLE_ENDIAN = b"\0\1\0\0"


def encode_image(image: NDArray[Any], nanoseconds: int) -> bytes:
    """`image` is uint16 depth of shape (height, width), or uint8 RGB."""
    encoding = b"16UC1" if image.ndim == 2 else b"rgb8"
    height, width = image.shape[:2]
    head = _HEAD.pack(
        _LITTLE_ENDIAN, *divmod(nanoseconds, 10**9), len(b"camera\0"), b"camera", height, width,
        len(encoding) + 1, encoding, image.nbytes // height, image.nbytes,
    )  # fmt: skip
    return head + np.ascontiguousarray(image).data


def is_image(message: bytes) -> bool:
    return message.startswith(_LITTLE_ENDIAN)


def decode_image(message: bytes) -> NDArray[Any]:
    *_, height, width, _, encoding, _, _ = _HEAD.unpack_from(message)
    if encoding.startswith(b"rgb8"):
        return np.frombuffer(message, np.uint8, offset=_HEAD.size).reshape(height, width, 3)
    return np.frombuffer(message, "<u2", offset=_HEAD.size).reshape(height, width)
