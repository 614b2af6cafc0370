"""Builds a folder of static files that runs gofish in a browser, from any HTTPS host."""

import argparse
import sys
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from companion.errors import Problem, cure_for
from website.build import build


def serve(folder: Path, port: int) -> None:
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), partial(SimpleHTTPRequestHandler, directory=folder))
    except (OSError, OverflowError) as error:
        raise Problem(f"Port {port} cannot be used ({error}); choose another with --port.") from error
    with server, suppress(KeyboardInterrupt):
        print(f"Open http://localhost:{server.server_port}/ on this computer. Ctrl-C stops the server.", flush=True)
        server.serve_forever()


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/site", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a new or empty folder, or an earlier build")
    parser.add_argument("--serve", action="store_true", help="then serve it on localhost, to try it")
    parser.add_argument("--port", type=int, default=8000, help="the port to serve it on (default: 8000)")
    options = parser.parse_args()
    try:
        size = build(options.folder)
        print(f"The site is in {options.folder}. A first visit downloads {size / 1e6:.0f} MB.", flush=True)
        if options.serve:
            serve(options.folder, options.port)
    except Problem as problem:
        sys.exit(str(problem))
    except OSError as error:
        sys.exit(
            f"Cannot write {error.filename or options.folder}: {error.strerror}; {cure_for(error)}, or name another."
        )
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run this again to finish.")


main()
