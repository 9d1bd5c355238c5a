"""The web server of `hashlife explore`: the page's files, and a WebSocket to a session.

It listens on the loopback address alone. Every request must have the token. Its Host, and any
Origin, must be that address, which stops DNS rebinding and requests from other sites.

Any user of the machine can read a browser's command line. So the browser is started with an address
that works only once, and leads to the one with the token.
"""

import asyncio
import json
import re
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files

from aiohttp import WSMsgType, web
from aiohttp.typedefs import Handler

from hashlife import system
from hashlife.errors import InputError
from hashlife.explorer.session import Session
from hashlife.explorer.wire import Message

_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")  # A tunnel may change the port.
_MOST_MESSAGE_BYTES = 8 << 20
_NONCE_SECONDS = 120
_TYPES = {"js": "text/javascript", "css": "text/css", "html": "text/html"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def serve(session: Session, port: int, on_start: Callable[[str, str], None]) -> None:
    """Serve until a signal says to stop. `on_start` gets the address, and one that works once."""
    try:
        asyncio.run(_Server(session).run(port, on_start))
    finally:
        session.close()


class _Server:
    def __init__(self, session: Session) -> None:
        self.session, self.token, self.version = session, secrets.token_hex(24), session.version
        self.nonce, self.nonce_expires = secrets.token_hex(24), time.monotonic() + _NONCE_SECONDS
        self.sockets: set[web.WebSocketResponse] = set()
        self.files = {
            file.name: file.read_text("utf-8").replace("%TOKEN%", self.token)
            for file in (files("hashlife.explorer") / "page").iterdir()
            if file.name.rpartition(".")[2] in _TYPES
        }

    async def run(self, port: int, on_start: Callable[[str, str], None]) -> None:
        app = web.Application(middlewares=[self.guard])
        app.router.add_get("/", self.file)
        app.router.add_get("/{token}/socket", self.websocket)
        app.router.add_get("/{token}/{name}", self.file)
        runner, stop = web.AppRunner(app, access_log=None, shutdown_timeout=0.2), asyncio.Event()
        system.call_when_stopped(asyncio.get_running_loop(), stop.set)
        await runner.setup()
        try:
            try:
                await web.TCPSite(runner, "127.0.0.1", port).start()
            except OSError:
                cause = f"port {port} is in use, or not allowed: choose another, or leave it out"
                raise InputError(cause) from None
            home = f"http://127.0.0.1:{runner.addresses[0][1]}/"
            on_start(f"{home}?token={self.token}", f"{home}?once={self.nonce}")
            await stop.wait()
        finally:
            await runner.cleanup()

    @web.middleware
    async def guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "")
        token = request.match_info.get("token") or request.query.get("token", "")
        if _HOST.fullmatch(host) and request.headers.get("Origin") in (None, f"http://{host}"):
            if _matches(token, self.token):
                return await handler(request)
            is_nonce = _matches(request.query.get("once", ""), self.nonce)
            if is_nonce and time.monotonic() < self.nonce_expires:
                self.nonce_expires = 0
                raise web.HTTPSeeOther(f"/?token={self.token}", headers=_HEADERS)
        raise web.HTTPForbidden(text="Use the whole address that `hashlife explore` printed.")

    async def file(self, request: web.Request) -> web.Response:
        if (name := request.match_info.get("name", "index.html")) not in self.files:
            raise web.HTTPNotFound
        kind = _TYPES[name.rpartition(".")[2]]
        return web.Response(text=self.files[name], content_type=kind, headers=_HEADERS)

    async def websocket(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(max_msg_size=_MOST_MESSAGE_BYTES, compress=False)
        await socket.prepare(request)
        self.sockets.add(socket)
        try:
            async for packet in socket:
                if packet.type != WSMsgType.BINARY or not (message := _unpacked(packet.data)):
                    break
                await _send(socket, await asyncio.to_thread(self.session.answer, message))
                await self.notify_others(socket)
        finally:
            self.sockets.discard(socket)
        return socket

    async def notify_others(self, asker: web.WebSocketResponse) -> None:
        if self.version != (version := self.session.version):
            self.version = version
            for socket in self.sockets - {asker}:
                await _send(socket, Message({"changed": True}))


def _matches(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


async def _send(socket: web.WebSocketResponse, message: Message) -> None:
    """Send a message as a line of JSON, followed by its data."""
    with suppress(ConnectionError):
        await socket.send_bytes(json.dumps(message.fields).encode() + b"\n" + message.data)


def _unpacked(packet: bytes) -> Message | None:
    line, _, data = packet.partition(b"\n")
    with suppress(ValueError, RecursionError):
        if isinstance(fields := json.loads(line), dict):
            return Message(fields, data)
    return None
