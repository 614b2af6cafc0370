"""Firefox and WebKitGTK, which Playwright cannot drive as Debian builds them.

Both obey the W3C's WebDriver commands: Firefox on its Marionette socket, and WebKit by HTTP.
"""

import base64
import json
import shutil
import socket
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx2

from simulation.sound_card import eventually

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
WEBKIT = shutil.which("WebKitWebDriver") and shutil.which("Xvfb")
ROUTES = {
    "Navigate": "POST /url",
    "ExecuteScript": "POST /execute/sync",
    "FindElements": "POST /elements",
    "ElementClick": "POST /element/{id}/click",
    "ElementSendKeys": "POST /element/{id}/value",
    "TakeScreenshot": "GET /screenshot",
}


class Browser:
    def __init__(self, command):
        self._command = command

    def open(self, link):
        self._command("Navigate", url=link)

    def run(self, expression):
        return self._command("ExecuteScript", script=f"return {expression}", args=[])

    def _element(self, xpath):
        *_, found = eventually(lambda: self._command("FindElements", using="xpath", value=xpath))
        return next(iter(found.values()))

    def click(self, xpath):
        self._command("ElementClick", id=self._element(xpath))

    def type(self, xpath, text):
        self._command("ElementSendKeys", id=self._element(xpath), text=text)

    def screenshot(self):
        return base64.b64decode(self._command("TakeScreenshot"))


def spare_port():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


def connect(port):
    with suppress(ConnectionRefusedError):
        return socket.create_connection(("127.0.0.1", port))


def start(stack, *command, env=None, stdout=subprocess.DEVNULL):
    process = stack.enter_context(subprocess.Popen(command, env=env, stdout=stdout, stderr=subprocess.DEVNULL))
    stack.callback(process.terminate)
    return process


@contextmanager
def firefox(profile, sound):
    preferences = {
        "marionette.port": (port := spare_port()),
        "media.navigator.permission.disabled": True,
        "ui.prefersReducedMotion": 1,  # With no graphics card, the page's bubbles would take a whole core.
        "services.settings.server": "data:,#remote-settings-dummy/v1",  # It would otherwise ask its maker for news.
    }
    (profile / "user.js").write_text("".join(f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in preferences.items()))
    env = sound | {"HOME": str(profile), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    with ExitStack() as stack:
        start(stack, FIREFOX, "--marionette", "--headless", "--width=500", "--profile", profile, env=env)
        line = stack.enter_context(stack.enter_context(eventually(lambda: connect(port))).makefile("rwb"))

        def receive():
            return json.loads(line.read(int(b"".join(iter(lambda: line.read(1) or b":", b":")))))

        def command(name, **details):
            message = json.dumps([0, 0, f"WebDriver:{name}", details])
            line.write(f"{len(message)}:{message}".encode())
            line.flush()
            *_, error, result = receive()
            assert error is None, error
            return result.get("value") if isinstance(result, dict) else result

        receive()  # This is its greeting.
        command("NewSession")
        yield Browser(command)


@contextmanager
def webkit(profile, sound):
    (profile / "gtk-3.0").mkdir()
    (profile / "gtk-3.0/settings.ini").write_text("[Settings]\ngtk-enable-animations = false\n")
    env = sound | dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"], str(profile))
    (program,) = Path("/usr/lib").glob("*/webkit2gtk-4.1/MiniBrowser")
    options = {"webkitgtk:browserOptions": {"binary": str(program), "args": ["--automation", "--geometry=480x800"]}}
    with ExitStack() as stack:
        screen = start(stack, "Xvfb", "-displayfd", "1", "-screen", "0", "1024x900x24", stdout=subprocess.PIPE)
        env["DISPLAY"], port = f":{int(screen.stdout.readline())}", spare_port()
        start(stack, "WebKitWebDriver", f"--port={port}", env=env)
        eventually(lambda: connect(port)).close()
        client = stack.enter_context(httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False))
        opened = client.post("/session", json={"capabilities": {"alwaysMatch": options}}).raise_for_status()
        session = f"/session/{opened.json()['value']['sessionId']}"
        stack.callback(client.delete, session)

        def command(name, **details):
            method, path = ROUTES[name].format(**details).split()
            reply = client.request(method, session + path, json=details if method == "POST" else None)
            assert reply.is_success, reply.text
            return reply.json()["value"]

        yield Browser(command)
