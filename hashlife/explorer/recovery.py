"""Edits that were not saved when the explorer stopped, kept for the next time.

Each stop that has any leaves a private folder of Macrocell files. `pattern.mc` is the pattern as it
was shown, and `edit-1.mc` and so on are the pattern as it was opened and after each edit. An
edit that has yet to be made again is `later-1.mc` and so on, with `base-1.mc` as the edit before
it.
"""

import os
import shutil
import time
from pathlib import Path

from hashlife.explorer.private_files import state_folder, write_private
from hashlife.explorer.replaying import LaterEdit
from hashlife.explorer.state import EditorState
from hashlife.formats import macrocell
from hashlife.pattern import Pattern, document_of, read

_SHOWN = "pattern.mc"


def save(state: EditorState) -> Path:
    """Write an editor's patterns, and return the file of the latest that has been worked out."""
    folder = state_folder() / f"unsaved-{time.strftime('%Y-%m-%d-%H%M%S')}-{os.getpid()}"
    patterns = {f"edit-{number}.mc": each for number, each in enumerate(state.origins, 1)}
    for number, (base, edited) in enumerate(state.later, 1):
        patterns |= {f"base-{number}.mc": base, f"later-{number}.mc": edited}
    for name, pattern in (patterns | {_SHOWN: state.pattern}).items():  # `newest` seeks the last.
        write_private(folder / name, macrocell.write(document_of(pattern)).encode())
    has_gone_back = state.pattern.generation < state.origins[-1].generation
    return folder / (f"edit-{len(state.origins)}.mc" if has_gone_back else _SHOWN)


def newest() -> Path | None:
    """Return the folder that the last such stop left, if there is one."""
    return max((path.parent for path in state_folder().glob(f"unsaved-*/{_SHOWN}")), default=None)


def restore(folder: Path) -> EditorState:
    def numbered(kind: str) -> tuple[Pattern, ...]:
        count = len(list(folder.glob(f"{kind}-*.mc")))
        return tuple(read(folder / f"{kind}-{number}.mc") for number in range(1, count + 1))

    later = tuple(map(LaterEdit, numbered("base"), numbered("later")))
    return EditorState(read(folder / _SHOWN), numbered("edit"), later=later, is_edited=True)


def discard(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
