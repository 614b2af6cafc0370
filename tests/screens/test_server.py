"""Whom the page is served to, and what it may send."""

import asyncio
import threading
from socket import create_connection
from urllib.parse import urlsplit

import aiohttp
import pytest

from companion.referee.view import View
from companion.screens.page.door import REFUSAL, Door
from companion.screens.page.messages import MAX_MESSAGE
from companion.screens.page.server import serve
from simulation.table import Table
from tests.screens.pages import served


def converse(talk):
    async def run():
        async with aiohttp.ClientSession() as session:
            return await talk(session)

    # On a thread of its own, since Playwright keeps an event loop running on this one.
    results = []
    (thread := threading.Thread(target=lambda: results.append(asyncio.run(run())))).start()
    thread.join()
    return results[0]


def fetch(url, **headers):
    async def get(session):
        async with session.get(url, headers=headers) as response:
            return response.status, await response.text()

    return converse(get)


def status(url, **headers):
    return fetch(url, **headers)[0]


def test_host_and_origin_are_checked():
    with served(Table()) as url:
        assert url.startswith("http://127.0.0.1:")
        assert [status(url), status(url, Host="other.example"), status(f"{url}server.py")] == [200, 403, 404]
        assert status(f"{url}socket", Origin="http://other.example") == 403


@pytest.mark.parametrize("shared_at", [None, "127.0.0.2"])
def test_the_page_needs_its_secret_link(shared_at):
    with served(Table(), shared_at=shared_at) as url:
        front_door = url.rsplit("/", 2)[0]
        assert [status(url), status(f"{front_door}/socket"), status(f"{front_door}/{'x' * 16}/")] == [200, 404, 404]
        assert [status(url.rstrip("/")), status(url[:-2]), status(f"{front_door}/history.csv")] == [200, 404, 404]
        assert fetch(front_door) == (404, REFUSAL)


def test_each_address_has_its_own_secret_and_the_shared_one_is_never_kept():
    links = []
    for _ in range(2):
        with serve(View, print, 0, "127.0.0.2", local=(local := Door("kept"))) as url:
            elsewhere = local.link.replace("127.0.0.1", "127.0.0.2")
            assert [status(local.link), status(url), status(elsewhere)] == [200, 200, 404]
            assert status(elsewhere, Host=f"127.0.0.1:{local.port}") == 403
            links.append(urlsplit(url).path)
    assert links[0] != links[1]


def test_a_ticket_lets_one_browser_in_and_only_soon(monkeypatch):
    with serve(View, print, 0, local=(local := Door("kept"))):
        ticket = local.ticket()
        assert ("kept" in ticket, status(ticket), status(ticket)) == (False, 200, 404)
        monkeypatch.setattr("companion.screens.page.door.TICKET_LASTS", 0)
        assert status(local.ticket()) == 404


def test_a_fault_in_a_document_is_told_in_a_sentence_until_it_is_over(caplog):
    ready, notices = [], {}
    with serve(View, print, 0, documents={"history.csv": ready.pop}, complain=notices.__setitem__) as url:
        assert fetch(f"{url}history.csv") == (500, *notices.values())
        ready.append(b"mended")
        assert fetch(f"{url}history.csv") == (200, "mended")
    assert (any(notices.values()), caplog.records) == (False, [])


def test_a_garbled_request_prints_nothing(caplog, capfd):
    with serve(View, print, 0) as url, create_connection(("127.0.0.1", urlsplit(url).port)) as browser:
        browser.sendall(b"GET / HTTP/1.1\r\nno colon\r\n\r\n")
        assert b" 400 " in browser.recv(100)
    assert (caplog.records, capfd.readouterr().err) == ([], "")


def test_the_systems_usual_loop_is_not_used(monkeypatch):
    """On Windows it is the Proactor, which stops listening when a tablet resets a connection."""
    monkeypatch.delattr(asyncio, "new_event_loop")
    with serve(View, print, 0) as url:
        assert status(url) == 200


def test_bad_messages_are_refused_and_change_nothing(monkeypatch):
    monkeypatch.setattr("companion.screens.page.server.BEAT", float("inf"))
    table = Table()

    async def talk(session):
        async with session.ws_connect(f"{url}socket") as socket:
            await socket.receive_json()
            replies = []
            for text in ("nonsense", '{"command": "quit"}', '{"command": "tally", "count": -1}'):
                await socket.send_str(text)
                replies.append("error" in await socket.receive_json())
            await socket.send_json({"command": "turn", "player": 9})
            await socket.send_str("x" * MAX_MESSAGE)
            return replies, (await socket.receive()).data

    with served(table) as url:
        assert converse(talk) == ([True] * 3, aiohttp.WSCloseCode.MESSAGE_TOO_BIG)
    assert not table.game.begun
