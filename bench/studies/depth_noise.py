"""The floor noise of real depth frames, beside the simulated camera's, and the waves that fit it.

python -m bench.studies.depth_noise DATA_FOLDER
"""

import json
import sys
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.optimize import nnls

from firmware_sim.camera import D435, SimulatedCamera, noise
from firmware_sim.scene import Scene
from tripcore.pose.calibration import mount
from tripcore_cli.output import print_table

# The unfiltered sets, and the part of each image that its depth sensor really covers.
RAW_SETS = {"opf_d4xx": np.s_[:], "lingbot": np.s_[:], "gmrp_d415": np.s_[:690, 250:1000]}
LAGS = np.array([0.0025, 0.005, 0.01, 0.02, 0.04, 0.08, 0.16])  # radians
GROSS = 0.04  # 1/m; an error beyond it is a reflection, not noise
HEADER = ["sigma /km", "99%", "99.9%", "holes %", *(f"r({lag * 1000:g} mrad)" for lag in LAGS)]


def floor_noise(depth, floor, pose, fx, fy, cx, cy):
    """Robust sigma of inverse depth, two tails in sigmas, the holes, and correlations at LAGS."""
    v, u = np.indices(depth.shape)
    plane = -(pose[2, 0] * (u - cx) / fx + pose[2, 1] * (v - cy) / fy + pose[2, 2]) / pose[2, 3]
    floor = floor & (plane > 1 / 2)
    error = np.where(floor & (depth > 0), 1000 / np.maximum(depth, 1) - plane, np.nan)
    error[abs(error) > GROSS] = np.nan
    error -= np.nanmedian(error)
    median, *tails = np.nanquantile(abs(error), [0.5, 0.99, 0.999])
    sigma = 1.4826 * median
    correlations = []
    for lag in np.maximum(np.round(LAGS * fx).astype(int), 1):
        steps = [(image[lag:] - image[:-lag]).ravel() for image in (error, error.T)]
        correlations.append(1 - np.nanmean(np.concatenate(steps) ** 2) / (2 * np.nanvar(error)))
    holes = 100 * np.mean(depth[floor] == 0)
    return np.array([1000 * sigma, *np.divide(tails, sigma), holes, *correlations])


def real_noise(data):
    for name, covered in RAW_SETS.items():
        folder = data / "depth" / name
        for frame in json.loads((folder / "set.json").read_text())["frames"]:
            depth = np.array(Image.open(folder / frame["file"]))
            floor = np.zeros(depth.shape, bool)
            floor[covered] = np.array(Image.open(folder / frame["floor_mask"]))[covered] > 0
            lens = [frame[key] for key in ("fx", "fy", "cx", "cy")]
            pose = np.array(frame["camera_to_floor"])
            yield f"{name}/{frame['file']}", floor_noise(depth, floor, pose, *lens)


def simulated_noise(cameras=8):
    pose = mount(up=1.0)
    floor = np.indices((D435.height, D435.width))[1] > 40  # past the band that one imager misses
    frames = (SimulatedCamera(seed=seed).render(Scene(), 0, pose) for seed in range(cameras))
    lens = (D435.fx, D435.fy, D435.cx, D435.cy)
    return np.median([floor_noise(frame, floor, pose, *lens) for frame in frames], axis=0)


def main(data):
    rows = dict(real_noise(data))
    typical = np.median(list(rows.values()), axis=0)
    rows |= {"median of the real frames": typical, "simulated": simulated_noise()}
    cells = [[name, *(f"{value:.2f}" for value in row)] for name, row in rows.items()]
    print_table("Floor within 2 m", ["frame", *HEADER], cells)
    blurs = np.array([blur for blur, _ in noise.WAVES])
    shapes = np.exp(-((np.r_[0, LAGS][:, None] / blurs) ** 2) / 4)
    shares = nnls(shapes, np.r_[1, typical[-len(LAGS) :]])[0]
    print("fitted shares of the waves", blurs, "are", np.round(shares / shares.sum(), 2))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
