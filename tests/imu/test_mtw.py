import numpy as np
import pytest

from bridge.labfiles import read_walk
from bridge.mtw.exports import MOTION, read_exports
from firmware_sim.walks import generated_walk
from tests.imu.sensors import simulated_samples
from tripcore import InputError


@pytest.fixture(scope="module")
def samples():
    return simulated_samples(generated_walk(4.5, 1.2, treadmill=False, rate=120))


def exports(folder, samples, header="// Update Rate: 120.0Hz", fine=False, skip=0, scale=1):
    for side in (0, 1):
        rows = [header, "\t".join(["PacketCounter", "SampleTimeFine", *MOTION])]
        for t, _, force, rate in samples[side::2][skip * side :]:
            clock = [(65530 + round(120 * t)) % 2**16, round(1e4 * t) if fine else ""]
            rows.append("\t".join(map(str, [*clock, *force, *np.multiply(rate, scale)])))
        (folder / f"{side}.txt").write_text("\n".join(rows) + "\n")
    return folder / "0.txt", folder / "1.txt"


@pytest.mark.parametrize("layout", [{}, {"header": "// MT Manager", "fine": True}])
def test_exports_are_matched_by_counter(tmp_path, samples, layout):
    read = list(read_exports(*exports(tmp_path, samples, skip=10, **layout)))
    assert read[10][:2] == (10 / 120, 0)
    assert read[11] == samples[21]._replace(t=10 / 120)


def test_bad_exports_are_named(tmp_path, samples):
    with pytest.raises(InputError, match="--rate"):
        read_exports(*exports(tmp_path, samples, header="// MT Manager"))
    with pytest.raises(InputError, match="rad/s"):
        read_exports(*exports(tmp_path, samples, scale=57.3))
    left, right = exports(tmp_path, samples)
    with pytest.raises(InputError, match="both feet"):
        read_exports(left, left)
    left.write_text(left.read_text().replace("Acc_", "FreeAcc_"))
    with pytest.raises(InputError, match=r"needs the columns.*FreeAcc_X"):
        read_exports(left, right)


def test_exports_become_a_walk(tmp_path, samples, cli):
    arguments = ("mtw", *exports(tmp_path, samples), "--out", tmp_path / "walk.npz")
    assert cli(*arguments).returncode == 0
    assert np.nanmax(read_walk(tmp_path / "walk.npz").left_ankle[:, 0]) > 2
    assert "new .npz" in cli(*arguments).stderr
