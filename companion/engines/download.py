"""Downloads one file, and accepts it only if its checksum matches the catalogue.

Hugging Face's own client is not used, because it throws a partial file away. httpx2 uses the system's certificates and
proxies.
"""

import hashlib
import os
import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path

import httpx2
import tenacity

from companion.errors import Problem

TIMEOUT = httpx2.Timeout(30, connect=5)  # The timeouts are in seconds of silence from the server.
# A server that has sent nothing gets fewer tries, because another model may be available instead.
TRIES, TRIES_ONCE_BEGUN = 3, 7
PAUSE = tenacity.wait_exponential(0.25, max=8)
LONGEST_WAIT = 60  # A server that asks for a longer wait than this many seconds is taken to have refused.
BUSY = {408, 429, 500, 502, 503, 504}


def download(source: str, target: Path, size: int, sha256: str, advance: Callable[[int], None]) -> None:
    """Download the file, resuming from whatever `target` already holds. A partial file is kept for the next run."""
    url = f"{_endpoint()}/{source}"
    target.touch()
    advance(had := target.stat().st_size)
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(lambda error: _is_transient(error) and _asked_to_wait(error) <= LONGEST_WAIT),
        stop=lambda state: state.attempt_number >= (TRIES_ONCE_BEGUN if target.stat().st_size > had else TRIES),
        wait=_pause,
        reraise=True,
    )
    try:
        with _client() as client:
            while target.stat().st_size < size:  # Each attempt that makes progress resets the count of tries.
                retrying(_get_further, client, url, target, size, advance)
    except httpx2.HTTPError as error:
        raise Problem(f"Could not download {target.name}: {_explain(error)}.") from error
    with target.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    if digest != sha256:
        target.unlink()
        raise Problem(f"The download of {target.name} was damaged, and was thrown away; try again.")


def _get_further(client: httpx2.Client, url: str, target: Path, size: int, advance: Callable[[int], None]) -> None:
    had = target.stat().st_size
    try:
        _fetch_rest(client, url, target, size, advance)
    except httpx2.TransportError:
        if target.stat().st_size <= had:
            raise


def _fetch_rest(client: httpx2.Client, url: str, target: Path, size: int, advance: Callable[[int], None]) -> None:
    have = target.stat().st_size
    with client.stream("GET", url, headers={"Range": f"bytes={have}-"} if have else {}) as response:
        response.raise_for_status()
        if response.headers.get("Content-Type", "").startswith("text/html"):
            raise Problem(
                f"Could not download {target.name}: a web page came instead; "
                "sign in to this network with a browser, or try another network."
            )
        with target.open("ab") as file:
            # A server that ignores the Range header sends the file from its start again.
            skip = 0 if response.status_code == httpx2.codes.PARTIAL_CONTENT else have
            for chunk in response.iter_bytes():
                advance(file.write(chunk[skip:]))
                skip = max(0, skip - len(chunk))
                if file.tell() >= size:
                    return
    raise httpx2.ReadError("the file ended early")


def _is_transient(error: BaseException) -> bool:
    if isinstance(error, httpx2.HTTPStatusError):
        return error.response.status_code in BUSY
    return isinstance(error, httpx2.HTTPError) and not _untrusted(error)


def _pause(state: tenacity.RetryCallState) -> float:
    assert state.outcome
    return _asked_to_wait(state.outcome.exception()) or PAUSE(state)


def _asked_to_wait(error: BaseException | None) -> float:
    """Return the seconds that a busy server's Retry-After header asks for, or 0. It may give a number or a date."""
    asked = error.response.headers.get("Retry-After", "") if isinstance(error, httpx2.HTTPStatusError) else ""
    if date := parsedate_tz(asked):
        return max(0.0, mktime_tz(date) - time.time())
    return float(asked) if asked.isdecimal() else 0.0


def _untrusted(error: httpx2.HTTPError) -> bool:
    """Recognise a certificate error by its message, because httpx2 passes on only the system verifier's text."""
    return isinstance(error, httpx2.ConnectError) and "certificate" in str(error).lower()


def _explain(error: httpx2.HTTPError) -> str:
    match error:
        case httpx2.HTTPStatusError(response=response):
            cure = "try again later" if _is_transient(error) else "try another network, or name a model with --model"
            return f"{response.url.host} answered {response.status_code} {response.reason_phrase}; {cure}"
        case _ if _untrusted(error):
            return (
                f"this computer does not trust the server's certificate ({error}); check the computer's date, "
                "and on a school or office network install its certificate, or try another network"
            )
        case httpx2.ConnectError() | httpx2.ConnectTimeout() | httpx2.ProxyError():
            return f"the server cannot be reached ({error}); connect to the internet, or name a model with --model"
        case _:
            return f"the connection broke ({error}); check the network and try again, and it will carry on from there"


def _endpoint() -> str:
    value = os.environ.get("HF_ENDPOINT", "https://huggingface.co")
    try:
        url = httpx2.URL(value)
        url.host.encode("idna")  # as the resolver will
        if url.scheme in ("http", "https") and url.host:
            return value.rstrip("/")
    except (httpx2.InvalidURL, UnicodeError):
        pass
    raise Problem(f'HF_ENDPOINT cannot be "{value}"; unset it, or give an address such as https://huggingface.co')


def _timeout() -> httpx2.Timeout:
    if (value := os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT")) is None:
        return TIMEOUT
    if not value.replace(".", "", 1).isdecimal() or float(value) == 0:
        raise Problem(
            f'HF_HUB_DOWNLOAD_TIMEOUT cannot be "{value}"; unset it, or give seconds as a number, such as 30.'
        )
    return httpx2.Timeout(min(float(value), 86_400))  # a socket refuses much more


def _client() -> httpx2.Client:
    try:
        # Uncompressed, so that a range counts the file's own bytes.
        return httpx2.Client(timeout=_timeout(), follow_redirects=True, headers={"Accept-Encoding": "identity"})
    except (OSError, ValueError, ImportError, httpx2.InvalidURL) as error:
        raise Problem(
            f"The proxy or certificate settings cannot be used ({error}); "
            "correct or unset HTTPS_PROXY, ALL_PROXY and SSL_CERT_FILE."
        ) from error
