r"""Sets up what is needed, then runs gofish with the same arguments. On Windows: py scripts\play.py"""

import os
import signal
import subprocess
import sys

from bootstrap import program, set_up


def main() -> None:
    set_up("requirements.lock", ["libportaudio2", "libespeak-ng1"])
    command = [str(program("gofish")), *sys.argv[1:]]
    if sys.platform == "win32":
        # Windows has no true exec. Ctrl-C reaches both processes, so this one ignores it and lets the game respond.
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
