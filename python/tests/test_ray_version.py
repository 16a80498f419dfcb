"""A Ray whose clusters are open by default is neither installed nor used."""

import re
import sys
from pathlib import Path
from types import SimpleNamespace

import plyforge
import pytest

ROOT = Path(__file__).parents[2]


def use_ray(monkeypatch, version):
    """Plays on a stand-in for Ray, with an address that is refused before anything is contacted."""
    monkeypatch.setitem(sys.modules, "ray", SimpleNamespace(__version__=version, is_initialized=lambda: False))
    plyforge.match("connect4", "random", "random", ray="nowhere")


@pytest.mark.parametrize("version", ["2.9.3", "2.40.0", "2.52.0", "2.60.1"])
def test_an_old_ray_is_refused_with_the_version_that_the_extra_installs(monkeypatch, version):
    [least] = re.findall(r'"ray>=([\d.]+)"', (ROOT / "pyproject.toml").read_text())
    with pytest.raises(plyforge.InputError, match=f"Ray {version} .* open .* install Ray {least} or later"):
        use_ray(monkeypatch, version)


@pytest.mark.parametrize("version", ["2.61.0", "2.100.0", "3.0.0.dev0"])
def test_a_new_ray_gets_as_far_as_the_address(monkeypatch, version):
    with pytest.raises(plyforge.InputError, match="auto or HOST:PORT"):
        use_ray(monkeypatch, version)
