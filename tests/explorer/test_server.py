"""`hashlife explore` as a server."""

import asyncio
import json
import signal
import urllib.error
import urllib.request
from urllib.parse import urlsplit

import aiohttp
import pytest
from explorer.driving import serving
from helpers import command

import hashlife as hl


def status(address, **headers):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(urllib.request.Request(address, headers=headers)) as response:
            return response.status
    except urllib.error.HTTPError as refusal:
        with refusal:
            return refusal.code


def parts(server):
    return server.address.split("?token=")


def test_only_the_token_from_its_own_page_gets_in():
    with serving("glider") as server, serving() as other:
        (home, token), port = parts(server), urlsplit(server.address).port
        assert home == f"http://127.0.0.1:{port}/" and token != parts(other)[1] and len(token) > 30
        assert status(server.address) == status(f"{home}{token}/app.js") == 200
        assert status(server.address, Host="localhost:1", Origin="http://localhost:1") == 200
        for path in "", "?token=", "?token=%C3%A9", "app.js", "x/app.js", "x/socket":
            assert status(home + path) == 403
        for path in f"?token={token}", f"{token}/socket":
            assert status(home + path, Host=f"localhost.example.org:{port}") == 403
            for origin in "null", "http://example.org", parts(other)[0].rstrip("/"):
                assert status(home + path, Origin=origin) == 403
        assert status(f"{home}{token}/..%2Fserver.py") == 404
        done = command("explore", "--no-browser", "--port", port)
        assert done.returncode == 1 and f"port {port} is in use" in done.stderr
    assert server.errors == ""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_cleanly_in_a_long_step(number, tmp_path):
    async def interrupt(server):
        address = "{}{}/socket".format(*parts(server))
        async with aiohttp.ClientSession() as client, client.ws_connect(address) as socket:
            await socket.send_bytes(json.dumps({"ask": "step", "power": 40, "page": ""}).encode())
            assert "ticket" in json.loads(await socket.receive_bytes())
            server.send_signal(number)
            return server.wait(20)

    hl.soup(1, 64, rule="B34/S34").write(path := tmp_path / "chaos.rle")
    with serving(path) as server:
        assert asyncio.run(interrupt(server)) == 130
    assert server.errors == ""


def test_a_bad_pattern_starts_no_server():
    done = command("explore", "bo$2b?o!", "--no-browser")
    assert (done.returncode, done.stdout) == (1, "") and "column 6" in done.stderr
