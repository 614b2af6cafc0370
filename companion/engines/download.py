"""Fetches one file, and trusts it only if it is exactly what the catalogue describes."""

import hashlib
import os
from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

from companion.errors import Problem

TIMEOUT = 30.0  # seconds of silence from the server
CHUNK = 1 << 18


def download(source: str, target: Path, size: int, sha256: str, advance: Callable[[int], None]) -> None:
    url = f"{os.environ.get('HF_ENDPOINT', 'https://huggingface.co').rstrip('/')}/{source}"
    digest, received = hashlib.sha256(), 0
    with target.open("wb") as file:
        try:
            with urlopen(url, timeout=float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", TIMEOUT))) as response:
                while received <= size and (chunk := response.read(CHUNK)):
                    file.write(chunk)
                    digest.update(chunk)
                    received += len(chunk)
                    advance(len(chunk))
        except (OSError, HTTPException) as error:
            cause = (
                f"the server answered {error.code}" if isinstance(error, HTTPError) else getattr(error, "reason", error)
            )
            raise Problem(
                f"Could not download {target.name} ({cause}); check the network and the free disk space, "
                "or name a model folder or zip with --model."
            ) from error
    if (received, digest.hexdigest()) != (size, sha256):
        raise Problem(f"The download of {target.name} was cut short or damaged, and was thrown away; try again.")
