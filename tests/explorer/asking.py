"""Making the page's requests with no browser."""

import time

from hashlife.explorer import session as sessions
from hashlife.explorer.wire import Message
from hashlife.rules.path import RulePath


class Tab:
    def __init__(self, pattern=None, session=None):
        self.session = session or sessions.Session(pattern, RulePath())

    @property
    def pattern(self):
        return self.session.editor.state.pattern

    def ask(self, ask, data=b"", **fields):
        reply = self.session.answer(Message({"ask": ask, "page": str(id(self))} | fields, data))
        return reply.fields | {"data": reply.data}

    def tries(self, ask, file=None, **fields):
        if file is not None:
            self.ask("upload", file if isinstance(file, bytes) else file.encode(), offset=0)
        reply = self.ask(ask, uploaded=file is not None, **fields)
        while "ticket" in reply:
            reply = self.ask("collect", ticket=reply["ticket"])
        return reply

    def do(self, ask, file=None, **fields):
        reply = self.tries(ask, file, **fields)
        assert "error" not in reply, reply["error"]
        return reply

    def paste(self, text, x, y):
        reply = self.do("paste", text)
        if not reply["opened"]:
            self.do("place", x=x, y=y)
        return reply

    def settled(self, ask, **fields):
        while (reply := self.ask(ask, **fields))["pending"]:
            time.sleep(0.005)
        return reply
