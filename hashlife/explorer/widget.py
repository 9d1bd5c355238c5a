"""The explorer's page as a widget, whose messages the notebook carries."""

import json
from importlib.resources import files
from typing import Any

import anywidget
import traitlets

from hashlife.explorer.session import Session
from hashlife.explorer.state import EditorState
from hashlife.explorer.wire import Message
from hashlife.pattern import Pattern
from hashlife.questions import check_patterns
from hashlife.rules.path import RulePath

_PAGE = files("hashlife.explorer") / "page"


def _script() -> str:
    """A widget is one module, so the loader comes with the text of all the others."""
    modules = {f.name: f.read_text("utf-8") for f in _PAGE.iterdir() if f.name.endswith(".js")}
    return f"{modules.pop('loader.js')}\nexport default widget({json.dumps(modules)});\n"


class View(anywidget.AnyWidget):
    """`pattern` follows the page, and setting it moves the page. It can be observed."""

    _esm = _script()
    _css = (_PAGE / "style.css").read_text("utf-8")
    _height = traitlets.Int().tag(sync=True)
    pattern = traitlets.Any()

    def __init__(self, pattern: Pattern, height: int) -> None:
        self._session = Session(pattern, RulePath())
        self._told, self._followed = self._session.news, pattern
        super().__init__(pattern=pattern, _height=height)
        self.on_msg(self._answer)

    @traitlets.validate("pattern")
    def _take_up(self, proposal: Any) -> Pattern:
        """An observer would miss a pattern that is equal to the last, at another generation."""
        pattern: Pattern = proposal.value
        check_patterns(pattern)
        if pattern is not self._followed:
            self._followed = pattern
            self._session.workshop.take_up(EditorState.of(pattern))
            self._tell(None)
        return pattern

    def _answer(self, _: object, facts: dict[str, Any], buffers: list[memoryview]) -> None:
        reply = self._session.answer(Message(facts, b"".join(buffers)))
        self.send(reply.facts, [reply.data] if reply.data else None)
        self._tell(facts.get("page"))
        old, self._followed = self.pattern, self._session.pattern
        self.pattern = new = self._followed
        if new == old and new.generation != old.generation:
            change = {"name": "pattern", "old": old, "new": new, "owner": self, "type": "change"}
            self.notify_change(traitlets.Bunch(change))

    def _tell(self, asker: object) -> None:
        if self._told != (news := self._session.news):
            self._told = news
            self.send({"news": True, "page": asker})

    def close(self) -> None:
        self._session.close()
        super().close()
