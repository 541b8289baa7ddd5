"""`tripcore.detect` on real frames of floors: python -m bench.studies.terrain_frames"""

from tests.data_folder import DATA
from tests.terrain.real import label_errors, labelled_frames, on_the_floor
from tripcore import detect

if __name__ == "__main__":
    print(f"{'':24} height error, mm  noise, mm  false  distance to each label, mm")
    for name, frame in labelled_frames(DATA).items():
        scene = detect(frame.depth, frame.camera)
        print(
            f"{name:24} {1000 * (scene.camera_height - frame.pose[2, 3]):16.0f}",
            f"{1000 * scene.floor_noise:10.1f} {len(on_the_floor(frame, scene)):6} ",
            *(f"{1000 * error:.0f}" for error in label_errors(frame, scene)),
        )
