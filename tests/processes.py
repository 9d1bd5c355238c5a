"""Starting a process and pressing Ctrl-C in it, on any system."""

import signal
import subprocess
import sys

IS_WINDOWS = sys.platform == "win32"
CTRL_C, KILL = signal.SIGINT, signal.SIGTERM if IS_WINDOWS else signal.SIGKILL
STOPS = [CTRL_C] if IS_WINDOWS else [CTRL_C, signal.SIGTERM, signal.SIGHUP]
STATE_VARIABLE = "WIN_PD_OVERRIDE_LOCAL_APPDATA" if IS_WINDOWS else "XDG_STATE_HOME"


class WindowsProcess(subprocess.Popen):
    """Windows sends Ctrl-C to all that share a console, so this has a hidden one of its own."""

    PRESS = """
import ctypes, sys
system = ctypes.windll.kernel32
system.FreeConsole(), system.AttachConsole(int(sys.argv[1]))
system.SetConsoleCtrlHandler(None, True), system.GenerateConsoleCtrlEvent(0, 0)
"""

    def __init__(self, words, **options):
        super().__init__(words, creationflags=subprocess.CREATE_NO_WINDOW, **options)

    def send_signal(self, number):
        if number != CTRL_C:
            self.kill()
        elif self.poll() is None:
            subprocess.run([sys.executable, "-c", self.PRESS, str(self.pid)], check=True)


launch = WindowsProcess if IS_WINDOWS else subprocess.Popen
