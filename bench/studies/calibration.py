"""How well `tripcore calibrate` does in simulation, with floors found in noisy rendered frames.

python -m bench.studies.calibration
"""

from dataclasses import replace

import numpy as np

from firmware_sim.camera import D435, SimulatedCamera
from firmware_sim.scene import Scene
from tests.pose.procedure import Lab, apart, following
from tripcore import InputError
from tripcore.pose.calibrating import calibrate
from tripcore.terrain.detection import detect
from tripcore_cli.output import print_table, with_progress

LABS = 12


def errors(seed, walk):
    lab, camera = Lab(seed), SimulatedCamera(seed=seed)

    def floor_of(path, t):
        try:
            depth = camera.render(Scene(), t, path.pose(t), path.wearer(t))
            return detect(depth, D435).camera_to_floor[2]
        except InputError:
            return np.full(4, np.nan)

    seen = lab.observe(walk, markers=True, floor_of=floor_of)
    found = np.isfinite(seen.floors[:, 0])
    seen = replace(seen, frame_times=seen.frame_times[found], floors=seen.floors[found])
    tilting = seen.frame_times < 24  # with no markers there is no third stage
    on_pelvis = calibrate(
        replace(
            seen,
            frame_times=seen.frame_times[tilting],
            floors=seen.floors[tilting],
            marker_times=[],
        )
    ).calibration
    yield *apart(on_pelvis.camera_to_pelvis, lab.mount), abs(on_pelvis.delay - lab.delay)
    for feed in (seen.walk, replace(seen.walk, pelvis=None)):
        markers = calibrate(replace(seen, walk=feed)).calibration.markers
        yield *lab.error_through(markers), abs(markers.delay - lab.marker_delay)


def main():
    walk = following()
    table = np.array([list(errors(seed, walk)) for seed in with_progress(range(LABS), "labs")])
    table *= [1, 1000, 1000]
    names = ("pelvis", "markers, tie from the pelvis", "markers, tie from the feet")
    rows = [
        [name, *(f"{np.median(column):.2f} ({column.max():.2f})" for column in part.T)]
        for name, part in zip(names, table.swapaxes(0, 1), strict=True)
    ]
    print_table(f"Median (worst) error of {LABS} labs", ["pose from", "degrees", "mm", "ms"], rows)


if __name__ == "__main__":
    main()
