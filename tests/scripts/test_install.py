"""The installer, offline: real environments and a real pip, on a project with nothing to download."""

import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import apt_packages
import bootstrap
import play
import pythons
from pythons import Python

ROOT = Path(__file__).parents[2]
LOCKS = ["requirements.lock", "requirements-dev.lock"]
LINUX = Python("python3", 13, "linux", "x86_64", is_64_bit=True, release="2.36", is_standard=True)
MAC = LINUX._replace(system="darwin", machine="arm64", release="14.0")
INTEL_MAC = MAC._replace(machine="x86_64", release="13.6.1")
WINDOWS = LINUX._replace(system="win32", machine="win-amd64", release="")
posix = pytest.mark.skipif(sys.platform == "win32", reason="runs shell scripts")

# A build backend that needs no download, for a gofish that prints its arguments and its input.
BACKEND = """
import zipfile

def build_editable(folder, *_, **__):
    info, name = "gofish-1.dist-info/", "gofish-1-py3-none-any.whl"
    with zipfile.ZipFile(f"{folder}/{name}", "w") as wheel:
        wheel.writestr("echo.py", "import sys\\ndef main(): print(sys.argv[1:], sys.stdin.read()); return 3")
        wheel.writestr(info + "entry_points.txt", "[console_scripts]\\ngofish = echo:main")
        wheel.writestr(info + "METADATA", "Metadata-Version: 2.1\\nName: gofish\\nVersion: 1")
        wheel.writestr(info + "WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any")
        wheel.writestr(info + "RECORD", "")
    return name
"""


def locked(lock, **system):
    lines = (ROOT / lock).read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    return {pin.name for pin in pins if not pin.marker or pin.marker.evaluate(system)}


@pytest.mark.parametrize("lock", LOCKS)
def test_no_marker_reads_the_kernels_name(lock):
    """pip 24.2 to 25.3 crash when it is no version, as 6.8.0-45-generic is not."""
    text = (ROOT / lock).read_text()
    assert "platform_release" not in text
    assert "platform_version" not in text


@pytest.mark.parametrize("lock", LOCKS)
def test_a_mac_gets_what_its_voice_needs(lock):
    assert {"pyobjc-core", "pyobjc-framework-cocoa"} <= locked(lock, sys_platform="darwin")


@pytest.mark.parametrize("lock", LOCKS)
def test_an_intel_mac_gets_the_last_runtime_that_was_made_for_it(lock):
    pins = [Requirement(line) for line in (ROOT / lock).read_text().splitlines() if line.startswith("onnxruntime")]
    intel_mac = {"sys_platform": "darwin", "platform_machine": "x86_64"}
    assert [str(pin.specifier) for pin in pins if pin.marker.evaluate(intel_mac)] == ["==1.23.2"]
    assert INTEL_MAC.obstacle is None


@pytest.mark.parametrize("python", [LINUX, LINUX._replace(machine="aarch64", release="2.28"), MAC, WINDOWS])
def test_supported_systems(python):
    assert [minor for minor in range(8, 18) if not python._replace(minor=minor).obstacle] == [11, 12, 13, 14]


@pytest.mark.parametrize(
    ("python", "cure"),
    [
        (LINUX._replace(minor=10), "this is 3.10. Install Python 3.14"),
        (LINUX._replace(minor=15), "this is 3.15. Install Python 3.14"),
        (LINUX._replace(is_standard=False), "standard Python"),
        (LINUX._replace(machine="aarch64", is_64_bit=False), "64-bit Raspberry Pi OS"),
        (LINUX._replace(release=""), "glibc 2.28"),
        (LINUX._replace(release="2.9"), "glibc 2.28"),
        (LINUX._replace(machine="riscv64"), "x86-64 or ARM"),
        (INTEL_MAC._replace(minor=14), "this is 3.14. Install Python 3.13"),
        (MAC._replace(release="13.6"), "macOS 14 or newer"),
        (WINDOWS._replace(machine="win-arm64"), r"Windows installer \(64-bit\)"),
        (WINDOWS._replace(machine="win32", is_64_bit=False), r"Windows installer \(64-bit\)"),
    ],
)
def test_an_unsupported_system_is_told_before_anything_is_installed(python, cure, monkeypatch, tmp_path):
    monkeypatch.setattr(bootstrap, "VENV", tmp_path / ".venv")
    monkeypatch.setattr(pythons, "installed", lambda: [python])
    monkeypatch.setattr(pythons, "_from_uv", lambda _: None)
    monkeypatch.setattr(apt_packages, "install", lambda _: pytest.fail("apt was run"))
    monkeypatch.setattr(bootstrap, "_step", lambda what, *_: pytest.fail(what))
    with pytest.raises(SystemExit, match=cure):
        bootstrap.set_up("requirements.lock", ["libportaudio2"])


@pytest.mark.parametrize(("minors", "chosen"), [([9, 12], 12), ([15, 14], 14), ([11, 14], 11)])
def test_the_first_python_that_suits_is_chosen(minors, chosen, monkeypatch):
    monkeypatch.setattr(pythons, "installed", lambda: [LINUX._replace(minor=minor) for minor in minors])
    assert pythons.best(pytest.fail).minor == chosen


@posix
@pytest.mark.parametrize("online", [True, False])
def test_with_only_a_later_python_uv_fetches_one_that_suits(online, monkeypatch, tmp_path):
    """The stand-in for uv finds this test's own Python, but only after it has been asked to install one."""
    fetched, only = tmp_path / "fetched", LINUX._replace(minor=15)
    install = f'echo "$@" > "{fetched}"' if online else "exit 2"
    find = f'test -f "{fetched}" && echo "{sys.executable}"'
    (tmp_path / "uv").write_text(f'#!/bin/sh\nif [ "$2" = install ]; then {install}; else {find}; fi')
    (tmp_path / "uv").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(pythons, "installed", lambda: [only])
    assert pythons.best(lambda text: None) == (pythons.probe(sys.executable) if online else only)
    assert not online or fetched.read_text().split()[-1] == "3.14"


def test_windows_launcher_is_asked_for_other_pythons(monkeypatch):
    arm, x64 = r"C:\Users\Zoe B\Python314-arm64\python.exe", r"C:\Program Files\Python313\python.exe"
    monkeypatch.setattr(pythons, "output_of", lambda *_: f" -V:3.14-arm64 *  {arm}\n -V:3.13          {x64}\n")
    monkeypatch.setattr(shutil, "which", str)
    monkeypatch.setattr(pythons, "probe", {arm: WINDOWS._replace(machine="win-arm64"), x64: WINDOWS}.get)
    assert pythons.best(pytest.fail) == WINDOWS


def test_windows_runs_the_game_from_scripts_and_waits_for_it(monkeypatch):
    calls = []
    monkeypatch.setattr(play, "set_up", lambda *_: None)
    monkeypatch.setattr(play.signal, "signal", lambda *_: None)
    monkeypatch.setattr(os, "execv", lambda *_: pytest.fail("exec would hand the console back"))
    monkeypatch.setattr(subprocess, "call", lambda command: calls.append(command) or 3)
    monkeypatch.setattr(sys, "argv", ["play.py", "demo"])
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(SystemExit, match="3"):
        play.main()
    assert calls == [[str(bootstrap.VENV / "Scripts" / "gofish.exe"), "demo"]]


@posix
@pytest.mark.parametrize(
    ("terminal", "answer", "agreed"),
    [(True, "\n", True), (True, "Yes\n", True), (True, "n\n", False), (True, "", False), (False, "y\n", False)],
)
def test_sudo_is_used_only_when_a_person_agrees(terminal, answer, agreed, monkeypatch, capsys):
    calls = []
    monkeypatch.setattr(apt_packages, "output_of", lambda *query: "installed" if "here" in query else "")
    monkeypatch.setattr(subprocess, "check_call", lambda command, **_: calls.append((command[0], command[-1])))
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(os, "isatty", lambda _: terminal)
    monkeypatch.setattr(sys, "stdin", io.StringIO(answer))
    apt_packages.install(["absent", "here"])
    assert calls == ([("sudo", "update"), ("sudo", "absent")] if agreed else [])
    assert ("sudo apt-get install absent" in capsys.readouterr().err) != agreed


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "go fish"
    shutil.copytree(ROOT / "scripts", folder / "scripts")
    (folder / "requirements.lock").write_text("pip\n")
    (folder / "backend.py").write_text(BACKEND)
    (folder / "pyproject.toml").write_text('[build-system]\nrequires=[]\nbuild-backend="backend"\nbackend-path=["."]')
    (tmp_path / "dpkg-query").write_text("#!/bin/sh\nprintf installed")  # so that apt is never run
    (tmp_path / "dpkg-query").chmod(0o755)
    return folder


def run(checkout, script, *arguments):
    path = os.pathsep.join([str(checkout.parent), str(Path(sys.executable).parent), os.environ["PATH"]])
    env = os.environ | {"PATH": path, "PIP_NO_INDEX": "1"}
    command = [checkout / "scripts" / script, *arguments]
    return subprocess.run(command, env=env, input="Maya", capture_output=True, text=True, timeout=120)


def plays(checkout):
    """Checks that the game had its arguments, input, output and status; returns what the installer said."""
    result = run(checkout, "play", "a b")
    assert (result.returncode, result.stdout) == (3, "['a b'] Maya\n"), result.stderr
    return result.stderr


@posix
def test_a_half_made_environment_is_mended_once_and_again_when_its_python_goes(checkout):
    (checkout / ".venv" / "bin").mkdir(parents=True)
    assert "Setting up" in plays(checkout)
    assert plays(checkout) == ""

    python = checkout / ".venv" / "bin" / "python"
    python.unlink()
    python.symlink_to(checkout / "gone")
    assert "Setting up" in plays(checkout)


@posix
def test_a_failing_pip_gives_its_own_cause_and_a_moved_folder_is_set_up_again(checkout):
    (checkout / "other.lock").write_text("absent==1\n")
    failed = run(checkout, "setup", "other.lock")
    assert failed.returncode == 1
    assert "No matching distribution found for absent==1" in failed.stderr
    assert "network" not in failed.stderr
    assert "Traceback" not in failed.stderr
    assert not list(checkout.glob(".venv/*.installed"))

    moved = checkout.rename(checkout.with_name("moved"))
    plays(moved)
    assert subprocess.run([moved / ".venv" / "bin" / "pip", "--version"], capture_output=True).returncode == 0
