"""`hashlife explore` as a server."""

import asyncio
import json
import time
import urllib.error
import urllib.request
from urllib.parse import urlsplit

import aiohttp
import pytest
from explorer.driving import serving
from helpers import command
from processes import IS_WINDOWS, STATE_VARIABLE, STOPS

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


@pytest.mark.parametrize("number", STOPS[:2])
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


@pytest.mark.posix("its browser is a shell script")
def test_the_browser_gets_an_address_that_works_once(tmp_path, monkeypatch):
    (browser := tmp_path / "browser").write_text(
        f'#!/bin/sh\necho "$1" > {tmp_path}/a; mv {tmp_path}/a {tmp_path}/b'
    )
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(browser))
    with serving(opens_browser=True) as server:
        while not (tmp_path / "b").exists():
            time.sleep(0.02)
        opened = (tmp_path / "b").read_text().strip()
        assert parts(server)[1] not in opened
        assert [status(opened), status(opened)] == [200, 403]


def ask(server, *requests):
    async def talk():
        address = "{}{}/socket".format(*parts(server))
        async with aiohttp.ClientSession() as client, client.ws_connect(address) as socket:
            for request in requests:
                while request:
                    await socket.send_bytes(json.dumps(request | {"page": ""}).encode())
                    fields = json.loads((await socket.receive_bytes()).partition(b"\n")[0])
                    request = "ticket" in fields and {"ask": "collect", "ticket": fields["ticket"]}
            return fields

    return asyncio.run(talk())


DRAW = {"ask": "draw", "x": "9", "y": "9", "cells": [0, 0], "state": 1}
EDITED = hl.named("glider") | hl.Pattern.from_cells([(9, 9)])


@pytest.mark.parametrize("number", STOPS)
def test_edits_outlive_a_stop(number, tmp_path, monkeypatch):
    monkeypatch.setenv(STATE_VARIABLE, str(tmp_path))
    with serving("glider") as server:
        ask(server, DRAW)
        server.send_signal(number)
        server.wait(20)
    (path,) = tmp_path.glob("hashlife/*/pattern.mc")
    assert str(path) in server.errors and hl.read(path) == EDITED
    assert IS_WINDOWS or not (path.stat().st_mode | path.parent.stat().st_mode) & 0o077


def test_edits_are_offered_until_they_are_saved(tmp_path, monkeypatch):
    monkeypatch.setenv(STATE_VARIABLE, str(tmp_path))
    with serving("glider") as server:
        ask(server, DRAW)
    with serving() as server:
        assert ask(server, {"ask": "about"})["unsaved"]
    assert "offers to restore" in server.errors
    with serving() as server:
        ask(server, {"ask": "recover", "restores": True})
    (path,) = tmp_path.glob("hashlife/*/pattern.mc")
    assert hl.read(path) == EDITED
    with serving() as server:
        ask(server, {"ask": "recover", "restores": True}, {"ask": "save", "format": "rle"})
    assert not list(tmp_path.glob("hashlife/*"))
