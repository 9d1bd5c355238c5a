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


class _PatternTrait(traitlets.Any):
    """A pattern, whose observers also hear of a change to its generation alone."""

    allow_none = False

    def set(self, widget: Any, new: Any) -> None:
        old = self.get(widget) if widget.trait_has_value(self.name) else None
        super().set(widget, new)
        if old == new and old is not None and old.generation != new.generation:
            change = {"name": self.name, "old": old, "new": new, "owner": widget, "type": "change"}
            widget.notify_change(traitlets.Bunch(change))


class ExplorerWidget(anywidget.AnyWidget):
    """The explorer in a notebook. Its `pattern` trait follows the page, and can be set."""

    _esm = _script()
    _css = (_PAGE / "style.css").read_text("utf-8")
    _height = traitlets.Int().tag(sync=True)
    pattern = _PatternTrait()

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
        self._followed = self._session.editor.state.pattern
        self.pattern = self._followed

    def _notify(self, asker: object) -> None:
        if self._version != (version := self._session.version):
            self._version = version
            self.send({"changed": True, "page": asker})

    def close(self) -> None:
        self._session.close()
        super().close()
