"""Whom the page is served to, and what it may send."""

import asyncio
import threading

import aiohttp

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


def status(url, **headers):
    async def get(session):
        async with session.get(url, headers=headers) as response:
            return response.status

    return converse(get)


def test_host_and_origin_are_checked():
    with served(Table()) as url:
        assert url.startswith("http://127.0.0.1:")
        assert [status(url), status(url, Host="other.example"), status(f"{url}server.py")] == [200, 403, 404]
        assert status(f"{url}socket", Origin="http://other.example") == 403


def test_a_shared_page_needs_its_secret_link():
    with served(Table(), shared_at="127.0.0.2") as url:
        front_door = url.rsplit("/", 2)[0]
        assert [status(url), status(f"{front_door}/"), status(f"{front_door}/{'x' * 16}/socket")] == [200, 404, 404]
        assert [status(url.rstrip("/")), status(url[:-2]), status(f"{front_door}/history.csv")] == [200, 404, 404]


def test_bad_messages_are_refused_and_change_nothing():
    table = Table()

    async def talk(session):
        async with session.ws_connect(f"{url}socket") as socket:
            await socket.receive_json()
            replies = []
            for text in ("nonsense", '{"command": "quit"}', '{"command": "tally", "count": -1}'):
                await socket.send_str(text)
                replies.append("error" in await socket.receive_json())
            await socket.send_json({"command": "turn", "player": 9})
            await socket.send_str("x" * 5000)
            return replies, (await socket.receive()).data

    with served(table) as url:
        assert converse(talk) == ([True] * 3, aiohttp.WSCloseCode.MESSAGE_TOO_BIG)
    assert not table.game.begun
