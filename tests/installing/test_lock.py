"""The requirements and their lock, on every system and Python that the README names."""

import os
import subprocess
import sys
import tomllib
from importlib.metadata import distributions, requires

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from run import PYTHONS
from scripts.lock import CLOUD, GPU_LIBRARY, LOCK, NOT_IN_THE_CLOUD, lists, requirement_lines
from tests.support.app import ROOT

SYSTEMS = {
    "Windows": ("x86_64-pc-windows-msvc", "win32", "AMD64", "11"),
    "Linux": ("x86_64-manylinux_2_28", "linux", "x86_64", "6.8.0-22.1-generic"),
    "macOS 14": ("aarch64-apple-darwin", "darwin", "arm64", "23.6.0"),
    "macOS 13": ("aarch64-apple-darwin", "darwin", "arm64", "22.6.0"),
    "Intel macOS 13": ("x86_64-apple-darwin", "darwin", "x86_64", "22.6.0"),
}
"""uv's name for each, and its sys_platform, platform_machine and platform_release."""
PURE_PYTHON = ("docopt", "langdetect", "pptree", "pymeeus", "seqeval", "sqlitedict")
"""They come as source only, and need no compiler."""
RENEW = "Run python -m scripts.lock"


def left_out_on(system):
    """Returns the libraries that go by the system's release, which uv does not know."""
    names = "sys_platform", "platform_machine", "platform_release"
    facts = dict(zip(names, SYSTEMS[system][1:], strict=True))
    direct = map(Requirement, requirement_lines(ROOT / "requirements.txt"))
    return {r.name for r in direct if "release" in str(r.marker) and not r.marker.evaluate(facts)}


def resolve(wanted, *options, macos="14"):
    """Runs uv's resolver within the lock. From what uv has kept, it is many times as fast."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "-", "-q", "--python", sys.executable]
    command += ["-c", "requirements/lock.txt", *options]
    env = os.environ | {"MACOSX_DEPLOYMENT_TARGET": f"{macos}.0", "UV_PYTHON_DOWNLOADS": "never"}
    how = {"input": "\n".join(wanted), "cwd": ROOT, "env": env, "text": True}
    kept = subprocess.run([*command, "--offline"], capture_output=True, **how)
    return subprocess.run(command, capture_output=True, **how) if kept.returncode else kept


def without_wheels(wanted, target, python, macos):
    """Returns uv's complaint, or nothing if there are wheels for all that is wanted."""
    options = ["--no-deps", f"--python-platform={target}", f"--python-version={python}"]
    options += ["--only-binary=:all:", *(f"--no-binary={name}" for name in PURE_PYTHON)]
    done = resolve(wanted, *options, macos=macos)
    return " ".join(done.stderr.split()) if done.returncode else ""


def pins(lines):
    return {(canonicalize_name(r.name), str(r.specifier)) for r in map(Requirement, lines)}


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_lock_resolves_to_wheels(system):
    absent, macos = left_out_on(system), "13" if "13" in system else "14"
    assert absent == ({"torch", "flair", "stanza"} if macos == "13" else set())
    wanted = [line for line in requirement_lines(LOCK) if Requirement(line).name not in absent]
    for python in PYTHONS:
        assert not (complaint := without_wheels(wanted, SYSTEMS[system][0], python, macos)), (
            complaint
        )


def test_every_indirect_dependency_is_locked():
    locked, direct = pins(requirement_lines(LOCK)), pins(requirement_lines(*lists()))
    names, waiting = {name for name, _ in locked}, []
    for name in names & {canonicalize_name(d.name) for d in distributions()}:
        waiting += [r for r in map(Requirement, requires(name) or ()) if _applies(r)]
    needed = {canonicalize_name(r.name) for r in waiting if not GPU_LIBRARY.match(str(r))}
    assert needed - names == set(), RENEW
    assert len(needed) > len(direct)


def _applies(requirement):
    return not requirement.marker or requirement.marker.evaluate({"extra": ""})


@pytest.mark.parametrize(
    ("target", "python", "macos"),
    [
        ("x86_64-manylinux_2_28", "3.15", "14"),
        ("aarch64-apple-darwin", "3.13", "13"),
        ("x86_64-apple-darwin", "3.13", "14"),
        ("aarch64-pc-windows-msvc", "3.13", "14"),
    ],
)
def test_pytorch_still_has_no_build_where_we_do_without_it(target, python, macos):
    assert "has no wheels" in without_wheels(["torch"], target, python, macos)


def test_the_lock_and_the_cloud_follow_the_requirements():
    locked, cloud = pins(requirement_lines(LOCK)), pins(requirement_lines(CLOUD))
    assert pins(requirement_lines(*lists())) <= locked, RENEW
    direct = pins(requirement_lines(ROOT / "requirements.txt"))
    assert {pin for pin in direct if pin[0] not in NOT_IN_THE_CLOUD} <= cloud <= locked, RENEW
    assert not [name for name, _ in cloud if "torch" in name]


def test_community_cloud_finds_no_other_list_before_its_own():
    earlier = ("uv.lock", "Pipfile", "environment.yml")
    assert not [n for n in earlier for folder in (ROOT, CLOUD.parent) if (folder / n).exists()]
    assert "://" not in LOCK.read_text() + CLOUD.read_text()


def test_pip_refuses_the_pythons_that_have_no_wheels():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    versions = [f"3.{minor}" for minor in range(8, 20)]
    assert tuple(SpecifierSet(project["requires-python"]).filter(versions)) == PYTHONS
