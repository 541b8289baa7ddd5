"""Which columns and which stretches of a file of forces are steps."""

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d

from firmware_sim.floor.forces import generated_steps
from tests.labfiles.checks import recording_of
from tests.labfiles.writers import lines_of, write_lines
from tripcore import InputError
from tripcore.walker.cutting import cut_steps

STEPS = generated_steps(0, 6)
PEAKS = [step.max() for step in STEPS]
T = np.arange(500) / 100


def on_plates(count):
    """(samples, plates): the steps fall on one plate after another."""
    force = np.random.default_rng(0).normal(0, 1, (len(T), count))
    for number, step in enumerate(STEPS):
        force[30 + 60 * number :, number % count][: len(step)] += step
    return force


def corners_of(force):
    """The load moves from the two rear sensors to the two front ones."""
    front = 0.5 + 0.3 * np.sin(5 * T)
    return [force * along * across for along in (front, 1 - front) for across in (0.7, 0.3)]


def peaks_in(tmp_path, header, values, **options):
    path = write_lines(tmp_path / "a.csv", [*header, *lines_of(*values)])
    return [step.max() for step in recording_of(path, **options).steps]


def test_nexus_plates_with_moments_and_their_combination(tmp_path):
    plates = on_plates(6)
    forces = [*plates.T, 1.05 * plates.sum(axis=1)]  # no exact sum: Nexus applies a threshold
    devices = [f"Plate {n} -" for n in range(1, 7)] + ["Combined"]
    header = [
        "Devices", "100",
        ",," + "".join(f"{each} Force,,,{each} Moment,,,{each} CoP,,," for each in devices),
        "Frame,Sub Frame" + ",Fx,Fy,Fz,Mx,My,Mz,Cx,Cy,Cz" * 7,
        "," + ",N,N,N,N.mm,N.mm,N.mm,mm,mm,mm" * 7,
    ]  # fmt: skip
    columns = [np.outer(force, [0.2, 0.1, -1, 90, 70, 9, 1, 1, 0]) for force in forces]
    assert peaks_in(tmp_path, header, [100 * T, 0 * T, *columns]) == pytest.approx(PEAKS, abs=5)


@pytest.mark.parametrize("names", ["Fx12,Fx34,Fz4,Fz3,Fz2,Fz1", "F#X1,F#X3,F#Z1,F#Z2,F#Z3,F#Z4"])
def test_two_plates_with_corner_sensors(tmp_path, names):
    header = "time," + ",".join(names.replace("#", plate) for plate in "12")
    columns = [each for f in on_plates(2).T for each in (0.1 * f, 0.1 * f, *corners_of(f))]
    assert peaks_in(tmp_path, [header], [T, *columns]) == pytest.approx(PEAKS, abs=5)


def test_four_numbered_forces_are_plates_unless_they_are_loaded_at_once(tmp_path):
    header = ["time,Fz1,Fz2,Fz3,Fz4"]
    assert peaks_in(tmp_path, header, [T, on_plates(4)]) == pytest.approx(PEAKS, abs=5)
    columns = [T, np.outer(on_plates(2)[:, 0], [0.3, 0.25, 0.25, 0.2])]
    with pytest.raises(InputError, match=r"at once.*--column A\+B"):
        peaks_in(tmp_path, header, columns)
    added = peaks_in(tmp_path, header, columns, columns=["Fz1+Fz2+fz3 + 5"])
    assert added == pytest.approx(PEAKS[::2], abs=5)


@pytest.mark.parametrize(
    "parts",
    [
        {"# heel force": 0.6, "# toe force": 0.4},
        {"# heel force": 0.6, "# force": 1},
        {"# force 1": 0.7, "# force 2": 0.3, "# total force": 1},
        {"# Fx": 0.2, "# Fy": 0.1, "# Fz": 1},
    ],
)
def test_each_foot_counts_once(tmp_path, parts):
    names = [name.replace("#", side) for side in ("left", "right") for name in parts]
    feet = on_plates(2)
    columns = [T, *(np.outer(force, list(parts.values())) for force in feet.T), feet.sum(axis=1)]
    header = [",".join(["time", *names, "total force"])]
    assert peaks_in(tmp_path, header, columns) == pytest.approx(PEAKS, abs=5)


def test_a_total_does_not_give_way_to_shear(tmp_path):
    columns = [T, np.outer(on_plates(2)[:, 0], [0.2, 0.1, 1])]
    assert peaks_in(tmp_path, ["time,Fx,Fy,Fz total"], columns) == pytest.approx(PEAKS[::2], abs=5)


def test_bioware_with_many_columns(tmp_path):
    settings = ["Samples (#):", "Rate (Hz):", *(f"Contact period {n} (s):" for n in range(8))]
    header = [
        "BioWare Export", "Device:" + ",9281E" * 12, *(name + ",100" * 12 for name in settings),
        "File Information", "Name,", "ID,", "abs time (s)" + ",Fx,Fy,Fz,|Ft|,Ax,Ay" * 2,
        ",N,N,N,N,m,m" * 2,
    ]  # fmt: skip
    columns = [np.outer(force, [0.1, 0.2, 1, 1.02, 0, 0]) for force in on_plates(2).T]
    assert peaks_in(tmp_path, header, [T, *columns]) == pytest.approx(PEAKS, abs=5)


@pytest.mark.parametrize("sway", [1, 10, 50])
@pytest.mark.parametrize("sign", [1, -1])
def test_someone_standing_beside_an_empty_plate_takes_no_steps(sway, sign):
    noise = gaussian_filter1d(np.random.default_rng(sway).normal(size=(3000, 2)), 15, axis=0)
    shift, drift = (noise / noise.std(axis=0)).T
    forces = np.column_stack([350 + sway * shift, 350 - sway * shift, drift])
    steps, left_out = cut_steps(sign * forces, 100)
    assert steps == []
    assert "standing" in next(iter(left_out))


def test_steps_in_a_converters_counts():
    steps, _ = cut_steps(2048 + on_plates(2), 100)
    assert [step.max() for step in steps] == pytest.approx(PEAKS, abs=5)


def test_what_weighs_a_few_newtons_is_no_step():
    steps, left_out = cut_steps(on_plates(2) / 100, 100, lightest=50)
    assert (steps, left_out) == ([], {"too light to be a person's": 6})
