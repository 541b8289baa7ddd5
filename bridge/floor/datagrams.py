"""The floor's datagram: doubles [7310, 1, number of the first sample, samples row by row]."""

import numpy as np

from tripcore import InputError
from tripcore.walk import Floats

KIND, VERSION = 7310, 1


def pack_samples(first: int, samples: Floats) -> bytes:
    return np.append([KIND, VERSION, first], samples).astype("<f8").tobytes()


def unpack_samples(datagram: bytes, stripes: int) -> tuple[int, Floats]:
    """The first value tells the byte order."""
    count = len(datagram) // 8
    for order in ("<f8", ">f8"):
        values = np.frombuffer(datagram, order, count)
        if values[:2].tolist() == [KIND, VERSION]:
            break
    else:
        raise InputError(f"a floor datagram is doubles that start with {KIND}, {VERSION}")
    if len(datagram) % 8 or count < 3 + stripes or (count - 3) % stripes:
        raise InputError(
            f"a floor datagram has {count - 3} values, which is not whole samples of {stripes} "
            "stripes: set floor.x_stripes and floor.y_stripes"
        )
    if not 0 <= values[2] < 2**53:
        raise InputError("a floor datagram's third value must count the samples from 0")
    return int(values[2]), values[3:].reshape(-1, stripes)
