"""Model files: the catalogue, the models on disk, and atomic installation into the cache."""

import hashlib
import json
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Literal

import msgspec
from filelock import FileLock
from safetensors import SafetensorError

from companion import paths
from companion.engines.weights import DESCRIPTION, WEIGHTS, Description
from companion.errors import Problem, cure_for

Kind = Literal["vosk", "whisper", "piper"]
# A Progress takes a title and a total in bytes, shows a progress bar, and yields the function that advances the bar.
Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]
MANIFEST, FORMAT = "gofish.json", 1
BUILT = "-adapted-"
GRAPHS = 1  # Raise this when graphs.py changes, so that every model is built again.
MAX_UNPACKED = 10 << 30
CHECKPOINT = "model.safetensors, config.json and tokenizer.json"
CTRANSLATE2 = "model.bin"  # A folder with this file holds a Whisper model for a runtime that gofish does not use.


class Listing(msgspec.Struct, frozen=True):
    kind: Kind
    about: str
    licence: str
    source: str
    files: dict[str, tuple[int, str]]

    @property
    def size(self) -> int:
        return sum(size for size, _ in self.files.values())


@dataclass(frozen=True)
class Model:
    name: str
    kind: Kind
    folder: Path


@cache
def catalogue() -> dict[str, Listing]:
    return msgspec.toml.decode((paths.MODELS / "catalogue.toml").read_bytes(), type=dict[str, Listing])


def full_name(name: str) -> str | None:
    """Return the catalogue's name for a model, such as "whisper-base" for "base", or None if it is not listed."""
    return next((full for full in (name, f"whisper-{name}", f"piper-{name}") if full in catalogue()), None)


def no_progress(title: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(lambda count: None)


class ModelStore:
    """Manages the model cache, and finds the models that the user has put in the models/ folder."""

    def __init__(self, progress: Progress = no_progress) -> None:
        self.cache, self._progress = paths.model_cache() / "models", progress

    def installed(self, name: str) -> Model | None:
        folder = self.cache / name
        return Model(name, kind, folder) if (folder / MANIFEST).is_file() and (kind := _kind(folder)) else None

    def names(self) -> set[str]:
        return {path.name for path in self.cache.glob("[!.]*") if path.is_dir()}

    def supplied(self) -> list[Path]:
        return [path for path in sorted(paths.MODELS.iterdir()) if path.is_dir() or path.suffix.lower() == ".zip"]

    def get(self, name: str) -> Model:
        """Return a model by its catalogue name, downloading it if necessary, or by its path."""
        if full := full_name(name):
            return self.installed(full) or self._fetch(full)
        if not (path := Path(name).expanduser()).exists():
            raise Problem(
                f'There is no model called "{name}"; give a folder, a zip, or one of: {", ".join(catalogue())}.'
            )
        return self.adopt(path)

    def adopt(self, path: Path) -> Model:
        """Return the model at a path.

        A usable folder stays in place, but a zip or a checkpoint is prepared in the cache.
        """
        if path.is_dir() and (found := _model_inside(path)) and (kind := _kind(found)):
            return Model(path.name, kind, found)
        stamp = hashlib.sha256(f"{path.resolve()} {path.stat().st_mtime_ns}".encode()).hexdigest()[:8]
        return self._install(f"{path.stem}-{stamp}", lambda scratch: _prepare(path, scratch))

    def built(self, model: Model, adapted: bool = True) -> Model:
        """Return a Whisper model as the graphs that the engine runs, with its adapter folded in if it has one.

        They are built once. The original is kept, so that a later adapter can be applied to it with no download.
        """
        from companion.engines import adapter

        description = Description.read(model.folder)
        changes = adapter.made_for(description) if adapted else None
        recipe = f"{GRAPHS} {description.fingerprint} {(model.folder / WEIGHTS).stat().st_size}".encode()
        stamp = hashlib.sha256(recipe + (changes.read_bytes() if changes else b"")).hexdigest()[:8]

        def build(scratch: Path) -> Path:
            from companion.engines import graphs

            (target := scratch / "built").mkdir()
            graphs.build(model.folder, changes, target)
            self._remove_built(model.name)
            return target

        return self._install(f"{model.name}{BUILT}{stamp}", build)

    def _remove_built(self, name: str) -> None:
        for copy in (each for each in self.names() if each.startswith(name + BUILT)):
            shutil.rmtree(self.cache / copy, ignore_errors=True)

    def _fetch(self, name: str) -> Model:
        from companion.engines.download import download

        # The download folder survives a failure, so that the download can be resumed.
        entry, folder = catalogue()[name], self.cache / f".{name}.download"

        def fetch(scratch: Path) -> Path:
            folder.mkdir(exist_ok=True)
            with self._progress(entry.about, entry.size) as advance:
                for remote, (size, sha256) in entry.files.items():
                    download(f"{entry.source}/{remote}", folder / PurePosixPath(remote).name, size, sha256, advance)
            return _prepare(next(folder.glob("*.zip"), folder), scratch)

        try:
            model = self._install(name, fetch)
        except Problem as problem:
            if not (self.cache / name / CTRANSLATE2).is_file():
                raise
            raise Problem(f"The {name} on disk is for CTranslate2, so it must be fetched again. {problem}") from problem
        shutil.rmtree(folder, ignore_errors=True)
        return model

    def _install(self, name: str, make: Callable[[Path], Path]) -> Model:
        if model := self.installed(name):
            return model
        with self._scratch_folder(name) as scratch:
            # Another gofish may have installed the model while this one waited for the lock.
            if not self.installed(name):
                ready = make(scratch)
                (ready / MANIFEST).write_text(json.dumps({"format": FORMAT, "files": _digests(ready)}))
                shutil.rmtree(self.cache / name, ignore_errors=True)
                ready.rename(self.cache / name)
        return self.adopt(self.cache / name)

    @contextmanager
    def _scratch_folder(self, name: str) -> Iterator[Path]:
        try:
            self.cache.mkdir(parents=True, exist_ok=True)
            with FileLock(self.cache / f".{name}.lock"):
                for leftover in self.cache.glob(f".{name}.part*"):
                    shutil.rmtree(leftover, ignore_errors=True)
                with tempfile.TemporaryDirectory(prefix=f".{name}.part", dir=self.cache) as scratch:
                    yield Path(scratch)
        except OSError as error:
            raise Problem(
                f"Cannot store the model in {self.cache}: {error.strerror}; {cure_for(error)}, or set GOFISH_CACHE."
            ) from error

    def verify(self, name: str) -> bool:
        folder = self.cache / name
        try:
            return bool(json.loads((folder / MANIFEST).read_bytes())["files"] == _digests(folder))
        except (OSError, ValueError, KeyError):
            return False

    def remove(self, name: str) -> None:
        # A built copy may already have been removed along with its original.
        with self._scratch_folder(name) as scratch, suppress(FileNotFoundError):
            (self.cache / name).rename(scratch / "gone")
        self._remove_built(name)


def _kind(folder: Path) -> Kind | None:
    if (folder / DESCRIPTION).is_file():
        return "whisper"
    if (folder / "am" / "final.mdl").is_file() or (folder / "final.mdl").is_file():
        return "vosk"
    return "piper" if any(folder.glob("*.onnx.json")) else None


def _nested(folder: Path) -> list[Path]:
    """Return a folder and those up to two levels below it, since unzipping often adds nested folders."""
    return [folder, *sorted(folder.glob("*/")), *sorted(folder.glob("*/*/"))]


def _model_inside(folder: Path) -> Path | None:
    return next((each for each in _nested(folder) if _kind(each) or (each / "model.safetensors").is_file()), None)


def _prepare(source: Path, scratch: Path) -> Path:
    """Return a folder that an engine can open, unzipping or converting `source` under `scratch` if necessary."""
    cure = f"give a Vosk model, or a Whisper one with {CHECKPOINT}"
    try:
        folder = source if source.is_dir() else _unzip(source, scratch / "unzipped")
        if (found := _model_inside(folder)) is None and any((each / CTRANSLATE2).is_file() for each in _nested(folder)):
            raise Problem(
                f"{source} is a model for CTranslate2, which gofish cannot read; remove it to use the usual model, "
                f"or give the checkpoint that it was made from: {CHECKPOINT}."
            )
        if found is None:
            raise Problem(f"{source} holds no model; {cure}.")
        if _kind(found):
            return found
        from companion.engines.convert import convert_whisper

        (target := scratch / "converted").mkdir()
        convert_whisper(found, target)
    except (
        zipfile.BadZipFile,
        zlib.error,
        FileNotFoundError,
        ValueError,
        KeyError,
        TypeError,  # NumPy lacks some types of weight, such as bfloat16.
        SafetensorError,
    ) as error:
        raise Problem(f"{source} is damaged or incomplete; {cure}.") from error
    return target


def _unzip(path: Path, target: Path) -> Path:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            raise Problem(f"{path} unpacks to over {MAX_UNPACKED >> 30} GB, which no model needs; check the path.")
        try:
            archive.extractall(target)
        except RuntimeError as error:  # The zip has a password, or uses a Windows compression method that Python lacks.
            raise Problem(
                f"{path} cannot be unzipped here ({error}); unzip it yourself, and give the folder."
            ) from error
    return target


def _digests(folder: Path) -> dict[str, str]:
    digests = {}
    for path in sorted(folder.rglob("*")):
        if path.is_file() and path.name != MANIFEST:
            with path.open("rb") as file:
                digests[path.relative_to(folder).as_posix()] = hashlib.file_digest(file, "sha256").hexdigest()
    return digests
