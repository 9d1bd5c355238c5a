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
    """Return the one module that a widget may have: the loader, with the others' text in it."""
    modules = {f.name: f.read_text("utf-8") for f in _PAGE.iterdir() if f.name.endswith(".js")}
    return f"{modules.pop('loader.js')}\nexport default widget({json.dumps(modules)});\n"


class ExplorerWidget(anywidget.AnyWidget):
    """The explorer in a notebook. Its `pattern` trait follows the page, and can be set."""

    _esm = _script()
    _css = (_PAGE / "style.css").read_text("utf-8")
    _height = traitlets.Int().tag(sync=True)
    pattern = traitlets.Any()

    def __init__(self, pattern: Pattern, height: int) -> None:
        self._session = Session(pattern, RulePath())
        self._version, self._followed = self._session.version, pattern
        super().__init__(pattern=pattern, _height=height)
        self.on_msg(self._answer)

    @traitlets.validate("pattern")
    def _set_pattern(self, proposal: Any) -> Pattern:
        """Show a new pattern. This is a validator since an observer misses equal patterns."""
        pattern: Pattern = proposal.value
        check_patterns(pattern)
        if pattern is not self._followed:
            self._followed = pattern
            self._session.editor.replace_state(EditorState.of(pattern))
            self._notify(None)
        return pattern

    def _answer(self, _: object, fields: dict[str, Any], buffers: list[memoryview]) -> None:
        reply = self._session.answer(Message(fields, b"".join(buffers)))
        self.send(reply.fields, [reply.data] if reply.data else None)
        self._notify(fields.get("page"))
        old, self._followed = self.pattern, self._session.editor.state.pattern
        self.pattern = new = self._followed
        if new == old and new.generation != old.generation:
            change = {"name": "pattern", "old": old, "new": new, "owner": self, "type": "change"}
            self.notify_change(traitlets.Bunch(change))

    def _notify(self, asker: object) -> None:
        if self._version != (version := self._session.version):
            self._version = version
            self.send({"changed": True, "page": asker})

    def close(self) -> None:
        self._session.close()
        super().close()
