"""Fetches what the site takes from elsewhere, checks it against the pins, and keeps it for the next build."""

import base64
import hashlib
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec

from companion import paths
from companion.errors import Problem
from website.packs import Files

HERE = Path(__file__).parent
PLATFORMS = ("pyemscripten_2026_0_wasm32", "manylinux_2_28_x86_64")
PYTHON = "3.14"  # This is the version of Python in Pyodide.


class Pin(msgspec.Struct, frozen=True):
    version: str
    licence: str
    integrity: str


PINS = msgspec.toml.decode((HERE / "pins.toml").read_bytes(), type=dict[str, Pin])


def run(what: str, *command: str | Path) -> None:
    try:
        subprocess.run(command, check=True, capture_output=True, text=True)
    except FileNotFoundError as error:
        raise Problem(f"{what} needs {command[0]}; install Node.js 20 or newer, and run this again.") from error
    except subprocess.CalledProcessError as error:
        raise Problem(f"{what} failed; mend the cause below, and run this again.\n{error.stderr.strip()}") from error


def kept(name: str, recipe: bytes, make: Callable[[Path], None]) -> Path:
    """Return a folder that `make` has filled. It is made afresh when the recipe changes, and never left half made."""
    folder = paths.model_cache() / "site" / f"{name}-{hashlib.sha256(recipe).hexdigest()[:12]}"
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            (draft := Path(scratch, name)).mkdir()
            make(draft)
            for outdated in folder.parent.glob(f"{name}-*"):
                shutil.rmtree(outdated)
            draft.rename(folder)
    return folder


def npm_package(name: str) -> Path:
    """Only the archive is fetched, so none of the package's scripts runs and none of its dependencies comes."""
    pin = PINS[name]

    def fetch(folder: Path) -> None:
        run(f"Fetching {name}", "npm", "pack", f"{name}@{pin.version}", "--pack-destination", folder)
        (archive,) = folder.glob("*.tgz")
        if f"sha512-{base64.b64encode(hashlib.sha512(archive.read_bytes()).digest()).decode()}" != pin.integrity:
            raise Problem(f"{archive.name} is not the file that website/pins.toml names; check npm's registry setting.")
        with tarfile.open(archive) as contents:
            contents.extractall(folder, filter="data")
        archive.unlink()

    return kept(name, pin.integrity.encode(), fetch) / "package"


def wheels() -> Iterator[Files]:
    lock = HERE / "requirements.lock"

    def fetch(folder: Path) -> None:
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:", "--require-hashes"]
        target = [f"--python-version={PYTHON}", *(f"--platform={platform}" for platform in PLATFORMS)]
        run("Fetching the wheels", *pip, *target, "--requirement", lock, "--dest", folder)

    for path in sorted(kept("wheels", lock.read_bytes(), fetch).glob("*.whl")):
        with zipfile.ZipFile(path) as archive:
            yield {member.filename: archive.read(member) for member in archive.infolist() if not member.is_dir()}
