"""The D435's noise, as fields made once and cut at a new place for every frame."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from tripcore import Intrinsics
from tripcore.walk import Floats

# Fitted to real frames of floors by bench/studies/depth_noise.py.
SIGMA = 0.0049  # 1/m: in inverse depth the noise is the same at every range
WAVES = ((0.0015, 0.03), (0.004, 0.19), (0.012, 0.2), (0.035, 0.33), (0.1, 0.25))  # radians, share
ROUGHNESS, ROUGHNESS_BLUR = 0.45, 0.02  # some patches are noisier than others: the heavy tails
LOSS_BELOW, LOSS_BLUR = 2, 0.005  # of 256 pixels, this many have no data, in patches

COUNTS_PER_SIGMA = 1000
WAVE_UNIT = SIGMA / COUNTS_PER_SIGMA / 2**0.5  # a frame adds two fields: one fixed, one moving
PERIOD = 1024  # pixels


@dataclass(frozen=True)
class Fields:
    waves: NDArray[np.int16]
    luck: NDArray[np.uint8]  # even over 0 to 255, in patches
    height: int
    width: int

    def cut(self, random: np.random.Generator) -> tuple[NDArray[np.int16], NDArray[np.uint8]]:
        top, left = divmod(int(random.integers(PERIOD**2)), PERIOD)
        window = np.s_[top : top + self.height, left : left + self.width]
        return self.waves[window], self.luck[window]


@cache
def fields_for(camera: Intrinsics) -> Fields:
    random = np.random.default_rng(435)

    def field(*parts: tuple[float, float]) -> Floats:
        squared = np.fft.fftfreq(PERIOD)[:, None] ** 2 + np.fft.rfftfreq(PERIOD) ** 2
        power = sum(
            share * blur**2 * np.exp(-np.minimum(squared * (2 * np.pi * blur * camera.fx) ** 2, 60))
            for blur, share in parts
        )
        phases = np.exp(2j * np.pi * random.random(squared.shape, np.float32))
        values = np.fft.irfft2(np.sqrt(power) * phases)
        return np.asarray((values - values.mean()) / values.std())

    waves = field(*WAVES) * np.exp(ROUGHNESS * field((ROUGHNESS_BLUR, 1)))
    counts = np.clip(waves * COUNTS_PER_SIGMA / waves.std(), -32000, 32000).astype(np.int16)
    patches = field((LOSS_BLUR, 1))
    luck = np.searchsorted(np.quantile(patches[::4, ::4], np.arange(1, 256) / 256), patches)
    wrap = ((0, camera.height), (0, camera.width))
    return Fields(
        np.pad(counts, wrap, "wrap"),
        np.pad(luck.astype(np.uint8), wrap, "wrap"),
        camera.height,
        camera.width,
    )
