"""Packs files for download. companion/browser/static/release.js puts them together again.

A pack is several files end to end, cut into pieces. Each piece is compressed, and named by its checksum. So a broken
download loses only one piece, an update fetches only the pieces that have changed, and the host has nothing to do but
serve small files.
"""

import gzip
import hashlib
from itertools import accumulate, pairwise
from pathlib import Path

from msgspec import Struct

Files = dict[str, bytes]  # Each file's path maps to its contents.
PIECE = 2_000_000  # A piece has at most this many bytes before it is compressed.


class Piece(Struct):
    sha256: str  # This is the checksum of its bytes before they are compressed.
    at: int  # It begins this many bytes into the pack.
    download: int  # It has this many bytes when it is compressed.


class Pack(Struct):
    size: int
    files: dict[str, tuple[int, int]]  # Each file begins and ends at these bytes.
    pieces: list[Piece]


def files_in(folder: Path) -> Files:
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def write_files(files: Files, folder: Path) -> None:
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)


def write_pack(files: Files, folder: Path) -> Pack:
    names = sorted(files)
    data, pieces = b"".join(files[name] for name in names), []
    for at in range(0, len(data), PIECE):
        piece = data[at : at + PIECE]
        sha256 = hashlib.sha256(piece).hexdigest()
        # A host might unpack a file that is called .gz, or send it with a header that makes the browser do so.
        pieces.append(Piece(sha256, at, (folder / f"{sha256}.bin").write_bytes(gzip.compress(piece, 6, mtime=0))))
    spans = pairwise(accumulate((len(files[name]) for name in names), initial=0))
    return Pack(len(data), dict(zip(names, spans, strict=True)), pieces)
