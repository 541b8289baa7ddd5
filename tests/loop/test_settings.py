import re
from pathlib import Path

import pytest

from bridge.settings import Settings, load_settings
from bridge.settings.loading import setting_names
from tripcore import InputError

ROOT = Path(__file__).parents[2]


def load(tmp_path, text, **options):
    path = tmp_path / "settings.toml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_settings(path, **options)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[belt]\nsped = 1", "no setting 'belt.sped'; the nearest is 'belt.speed'"),
        ("[netwrok]\npeer = 'a'", "no setting 'netwrok'; the nearest is 'network'"),
        ("belt_speed = 1", "the nearest is 'belt.speed'"),
        ("shoe_length = 0.3", "the nearest is 'risk.shoe_length'"),
        ("[camera]\nsensitivity = 1", "the nearest is 'risk.sensitivity'"),
        ("[Network]\nPeer = 'a'", "the nearest is 'network'"),
        ("[network]\nsend-to = 'a:1'", "the nearest is 'network.send_to'"),
        ("camera = 'sim'", "camera is a section"),
        ("[belt]\nspeed = nan", "belt.speed: it should be a finite number"),
        ("[belt]\nspeed = true", "belt.speed: it should be a valid number, not True"),
        ("[belt]\nspeed = 0,8", "not valid TOML"),
        ("[belt]\nrectangle = [1, 2]", "belt.rectangle is missing a value"),
        ("[gait]\npredictor = 'best'", "'default', 'paper' or 'remote', not 'best'"),
        ("[network]\nlisten = 9763", "network.listen: 9763 is not HOST:PORT"),
        ("[network]\nlisten = 'a:70000'", "port up to 65535"),
        ("[belt]".encode("utf-16"), "not UTF-8"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("#" * 70000, "over 64 KiB"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_bad_setting_is_one_line_that_names_it(tmp_path, text, expected):
    with pytest.raises(InputError, match=re.escape(expected)) as error:
        load(tmp_path, text)
    assert "settings.toml" in str(error.value) and "\n" not in str(error.value)


def test_options_win_paths_are_beside_the_file_and_profiles_keep_their_order(tmp_path):
    text = "\ufeff[network]\r\npeer='a'\r\nlisten='b:1'\r\n[profiles]\r\nzoe='z.npz'\r\nal='/a.npz'"
    settings = load(tmp_path, text, options={"network.peer": "c", "network.listen": None})
    assert (settings.network.peer, settings.network.listen) == ("c", ("b", 1))
    assert settings.controller_arguments()["profiles"] == [tmp_path / "z.npz", Path("/a.npz")]
    assert Settings.model_validate(settings.model_dump(mode="json")) == settings


def test_the_shipped_file_holds_every_setting_and_changes_no_default(tmp_path):
    text = (ROOT / "deploy/tripcore.toml").read_text()
    assert load(tmp_path, text) == Settings()
    everything = load(tmp_path, re.sub(r"^#(?=\S)", "", text, flags=re.MULTILINE))
    given = everything.model_dump(exclude_unset=True)
    names = {f"{section}.{key}" for section in given for key in given[section]} | set(given)
    assert names >= set(setting_names())


def test_the_manual_names_every_setting():
    manual = (ROOT / "docs/settings.md").read_text()
    assert [name for name in setting_names() if "." in name and f"`{name}`" not in manual] == []
