"""While the command starts, Ctrl-C just exits. In any other program, importing this does nothing.

The command's own code runs only after the package's imports, which are much of a short run.
"""

import gc
import os
import signal
import sys

# While Python looks for the module of -m, only `orig_argv` names it.
_program = sys.orig_argv[-len(sys.argv)] if sys.argv[:1] == ["-m"] else "".join(sys.argv[:1])

if os.path.basename(_program).removeprefix("-m").removesuffix(".exe") == "hashlife":
    gc.disable()  # Imports make no garbage. `main` turns it on again.
    for _stop in signal.SIGINT, signal.SIGTERM:
        if signal.getsignal(_stop) in (signal.default_int_handler, signal.SIG_DFL):
            signal.signal(_stop, lambda *_: os._exit(130))
