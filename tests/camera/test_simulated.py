import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from bench.studies import depth_noise
from firmware_sim.camera import D435, CameraPath, PoseError, SimulatedCamera, Wearer
from firmware_sim.rooms import Ramp, Stairs
from firmware_sim.scene import Box, Scene
from firmware_sim.walks import generated_walk, in_ground_frame
from tests.pose.procedure import apart, pose
from tripcore import Intrinsics
from tripcore.pose.calibration import mount

SMALL = Intrinsics(212, 120, 106.0, 107.0, 104.0, 61.0, 0.0005)
STANDING = mount(forward=0, up=1.0)


def points(depth, camera, camera_to_ground):
    v, u = np.nonzero(depth)
    rays = np.column_stack([(u - camera.cx) / camera.fx, (v - camera.cy) / camera.fy, 1 + 0 * u])
    seen = rays * depth[v, u, None] * camera.depth_scale
    return seen @ camera_to_ground[:3, :3].T + camera_to_ground[:3, 3]


def distance_to_box(where, box):
    """Negative inside."""
    centred = where - [box.x, box.y, box.base + box.height / 2]
    local = Rotation.from_euler("z", -box.yaw).apply(centred)
    return (abs(local) - np.abs([box.length, box.width, box.height]) / 2).max(axis=1)


@pytest.mark.parametrize("seed", range(8))
def test_every_pixel_is_the_first_surface_on_its_ray(seed):
    random = np.random.default_rng(seed)
    camera = pose(Rotation.from_rotvec(random.normal(0, 0.1, 3)), [3, -2, 0]) @ STANDING
    block = Box(4.2, -2.3, *random.uniform(0.1, 0.5, 3), yaw=random.uniform(0, 3))
    hole = Box(4.0, -1.4, 0.5, 0.3, -0.1, yaw=random.uniform(0, 3))
    rail = Box(3.0, -2.4, 3.0, 0.05, 0.05, base=0.8)  # passes behind the camera
    depth = SimulatedCamera(SMALL, noisy=False).render(Scene([block, hole, rail]), 0, camera)

    def clearance(where):
        ground = np.maximum(where[:, 2], -distance_to_box(where, hole))
        return np.min([ground, distance_to_box(where, block), distance_to_box(where, rail)], axis=0)

    seen = points(depth, SMALL, camera)
    assert abs(clearance(seen)).max() < 0.001
    assert (seen[:, 2] < -0.09).any() and (seen[:, 2] > 0.79).any()
    for share in np.linspace(0.05, 0.99, 20):
        assert clearance(camera[:3, 3] + share * (seen - camera[:3, 3])).min() > -0.001


@pytest.mark.parametrize("slope", [0.08, -0.08])
def test_a_ramp_and_its_landing(slope):
    ramp = Ramp(x=1, slope=slope, length=1.5, width=40, landing=20)
    depth = SimulatedCamera(SMALL, noisy=False).render(Scene(ramp.boxes()), 0, STANDING)
    x, _, z = points(depth, SMALL, STANDING).T
    assert z == pytest.approx(slope * np.clip(x - 1, 0, 1.5), abs=0.001)


@pytest.mark.parametrize("rise", [0.15, -0.15])
def test_stairs(rise):
    stairs = Stairs(x=0.8, rise=rise, run=0.3, count=4, width=40, landing=20)
    depth = SimulatedCamera(SMALL, noisy=False).render(Scene(stairs.boxes()), 0, STANDING)
    x, _, z = points(depth, SMALL, STANDING).T
    treads = np.abs((x - 0.8) % 0.3 - 0.15) < 0.14
    assert z[treads] == pytest.approx(rise * np.clip((x[treads] - 0.5) // 0.3, 0, 4), abs=0.001)


def test_the_floor_mirrors_a_lamp_unless_something_covers_it():
    camera, lamps = SimulatedCamera(SMALL, noisy=False), [Box(4, 0, 0.5, 0.5, 0.01, base=2.5)]
    seen = points(camera.render(Scene(lamps=lamps), 0, STANDING), SMALL, STANDING)
    assert seen[seen[:, 2] < -0.01].mean(axis=0) == pytest.approx((4, 0, -2.5), abs=0.05)
    covered = camera.render(Scene([Box(1.2, 0, 1, 1, 0.01)], lamps), 0, STANDING)
    assert points(covered, SMALL, STANDING)[:, 2].min() > -0.01


def test_a_box_is_there_only_in_its_time():
    scene = Scene([Box(1, 0, 0.2, 0.2, 0.1, appears_at=1, vanishes_at=2)])
    camera = SimulatedCamera(SMALL, noisy=False)
    tops = [
        points(camera.render(scene, t, STANDING), SMALL, STANDING)[:, 2].max() for t in range(3)
    ]
    assert tops == pytest.approx([0, 0.1, 0], abs=0.001)


def test_a_leg_is_seen_on_its_capsules_and_casts_a_shadow_to_the_left():
    ankles, toes = [[0.5, 0, 0.15], [-0.2, -0.1, 0.1]], [[0.65, 0, 0.2], [-0.05, -0.1, 0.05]]
    wearer = Wearer([-0.15, 0, 1], 0, ankles, toes)
    exact = SimulatedCamera(noisy=False).render(Scene(), 0, STANDING, wearer)
    seen = points(exact, D435, STANDING)
    leg, gaps = seen[seen[:, 2] > 0.002], []
    for start, end, radius in wearer.capsules():
        axis = np.subtract(end, start)
        along = np.clip((leg - start) @ axis / (axis @ axis), 0, 1)
        gaps.append(np.linalg.norm(leg - start - along[:, None] * axis, axis=1) - radius)
    assert len(leg) > 3000 and abs(np.min(gaps, axis=0)).max() < 0.002
    assert 0.65 < leg[:, 0].max() < 0.68  # past the toe marker, and the tip itself faces away
    noisy = SimulatedCamera().render(Scene(), 0, STANDING, wearer)
    rows = [v for v in range(D435.height) if np.ptp(exact[v]) > 200]
    edges = [np.flatnonzero(exact[v] < exact[v, 0] - 50)[[0, -1]] + [-4, 4] for v in rows]
    lost_left, lost_right = np.mean(noisy[np.c_[rows], edges] == 0, axis=0)
    assert lost_left > 0.9 and lost_right < 0.2


def test_half_of_the_noise_does_not_average_away():
    exact = SimulatedCamera(SMALL, noisy=False).render(Scene(), 0, STANDING)
    fixed, total = 0, 0
    for seed in range(10):
        camera = SimulatedCamera(SMALL, seed)
        frames = np.array([camera.render(Scene(), 0, STANDING) for _ in range(40)], float)
        errors = np.ma.masked_invalid(1 / np.where(frames, frames, np.nan) - 1 / exact)
        fixed, total = fixed + errors.mean(axis=0).var(), total + errors.var()
    assert fixed / total == pytest.approx(0.5, abs=0.07)


def test_a_seed_fixes_the_frames():
    first, again, other = (
        SimulatedCamera(SMALL, seed).render(Scene(), 0, STANDING) for seed in (1, 1, 2)
    )
    assert (first == again).all() and (first != other).mean() > 0.5


def test_the_noise_is_like_that_of_the_real_frames(data):
    real = np.array([row for _, row in depth_noise.real_noise(data)])
    simulated, typical = depth_noise.simulated_noise(), np.median(real, axis=0)
    assert simulated[0] == pytest.approx(typical[0], rel=0.1)
    assert (real.min(axis=0) <= simulated).all() and (simulated <= real.max(axis=0)).all()
    assert simulated[4:] == pytest.approx(typical[4:], abs=0.12)


def test_the_camera_rides_the_pelvis_and_the_feed_is_wrong_about_it_by_one_sigma():
    walk = in_ground_frame(generated_walk(20))
    path, times = CameraPath(walk), np.arange(0.51, 20, 2)
    true = np.array([path.pose(t) for t in times])
    assert np.degrees(np.arcsin(-true[:, 2, 2])) == pytest.approx(40, abs=4)
    assert true[-1, 0, 3] - path.wearer(times[-1]).pelvis[0] == pytest.approx(0.15, abs=0.01)
    squares = []
    for error in map(PoseError, range(60)):
        told = CameraPath(error.reported(walk))
        gaps = apart(true, np.array([told.pose(t) for t in times]))
        squares.append(np.mean(np.square([*gaps, [error.delay(t) for t in times]]), axis=1))
    assert np.sqrt(np.mean(squares, axis=0) / [3, 3, 1]) == pytest.approx([1, 0.01, 0.02], rel=0.15)
