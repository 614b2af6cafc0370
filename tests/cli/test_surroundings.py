"""The command in a process of its own: streams that are closed or full, and a desktop that would sleep."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these need /dev/full and D-Bus")
GOFISH = [sys.executable, "-m", "companion"]
TYPED = "--players Maya,Leo --rules family --mute --no-mic"
COMMANDS = ["--help", "rules", "models --json", "hear --players Maya,Leo", TYPED, f"{TYPED} --input -"]


def shell(line):
    command = ["sh", "-c", f'"$@" {line}', "sh", *GOFISH]
    env = os.environ | {"PYTHONUNBUFFERED": ""}
    return subprocess.run(command, input="go fish\n", env=env, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        *((f"{command} >/dev/full", "No space left on device") for command in COMMANDS),
        (f"{TYPED} <&-", "Standard input is closed"),
        ("rules >&-", "Standard output is closed"),
        ("hear --players Maya,Leo 0>/dev/null", "Bad file descriptor"),
    ],
)
def test_a_useless_stream_gets_one_sentence(line, cause):
    run = shell(line)
    assert (run.returncode, run.stderr.count("\n"), cause in run.stderr) == (2, 1, True), run.stderr


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full"])
def test_with_nowhere_to_complain_the_status_still_tells(redirection):
    run = shell(f"--players Maya --json {redirection}")
    assert (run.returncode, run.stdout) == (2, "")


@pytest.fixture
def bus(monkeypatch):
    """The path of the session bus, on which nothing listens yet."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:  # a socket's path must be short
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={folder}/bus")
        yield f"{folder}/bus"


@pytest.mark.parametrize("hung", [False, True], ids=["no bus", "a bus that never answers"])
def test_play_goes_on_quietly_where_it_cannot_stay_awake(bus, hung):
    with socket.socket(socket.AF_UNIX) as server:
        if hung:
            server.bind(bus)
            server.listen()
        run = shell(TYPED)
    assert (run.returncode, run.stderr) == (0, "")


@pytest.fixture
def screensaver(bus):
    """Answers the next call to the desktop's screensaver, on a private bus, and gives its name."""
    from jeepney import HeaderFields, MessageType, new_method_return
    from jeepney.bus_messages import message_bus
    from jeepney.io.blocking import open_dbus_connection

    def answer():
        while (call := connection.receive(timeout=60)).header.message_type != MessageType.method_call:
            pass
        connection.send(new_method_return(call, "u", (1,)))
        return call.header.fields[HeaderFields.member]

    command = ["dbus-daemon", "--session", f"--address=unix:path={bus}", "--print-address"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as daemon:
        daemon.stdout.readline()
        with open_dbus_connection() as connection:
            connection.send_and_get_reply(message_bus.RequestName("org.freedesktop.ScreenSaver"))
            yield answer
        daemon.kill()


@pytest.mark.skipif(not shutil.which("dbus-daemon"), reason="D-Bus is not installed")
def test_the_screen_stays_awake_until_the_game_ends(screensaver):
    with subprocess.Popen([*GOFISH, *TYPED.split()], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as gofish:
        assert screensaver() == "Inhibit"
        gofish.stdin.close()
        assert screensaver() == "UnInhibit"
    assert gofish.returncode == 0
