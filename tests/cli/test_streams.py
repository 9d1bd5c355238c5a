"""Output is whole, or else the command says that it is not."""

import os
import signal
import subprocess
import sys

import pytest
from helpers import COMMAND

import hashlife as hl

LONG = [*COMMAND, "run", "gosper-gun", "-g", "1e5", "-o", "-"]


def failure(words, output, unbuffered, **options):
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    done = subprocess.run(words, stdout=output, stderr=subprocess.PIPE, env=environment, **options)
    assert done.returncode == 1 and done.stderr.count(b"\n") == 1
    return done.stderr.decode().lower()


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.posix("Windows cannot limit the size of a file")
def test_a_short_write_is_an_error(tmp_path, unbuffered):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    with open(tmp_path / "far.rle", "w") as file:
        assert "standard output: file too" in failure(LONG, file, unbuffered, preexec_fn=limit)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no full device")
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("words", [LONG, [*COMMAND, "patterns"], [*COMMAND, "fate", "block"]])
@pytest.mark.posix("Windows has no /dev/full")
def test_a_full_disk_is_an_error(words, unbuffered):
    with open("/dev/full", "w") as file:
        assert "no space left" in failure(words, file, unbuffered)


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
@pytest.mark.posix("Windows has no /dev/fd")
def test_a_named_descriptor_is_added_to(tmp_path, name):
    (log := tmp_path / "log.txt").write_text("earlier\n")
    with open(log, "a") as file:
        subprocess.run([*COMMAND, "convert", "3o!", name, "--format", "rle"], stdout=file)
    assert log.read_text() == "earlier\n" + hl.Pattern("3o!").to_rle()


@pytest.mark.posix("Windows cannot send Ctrl-C to one process")
def test_ctrl_c_during_the_imports_is_quiet():
    words = [sys.executable, "-X", "importtime", *COMMAND[1:], "run", "-"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(words, **pipes) as process:
        next(line for line in process.stderr if "hashlife.errors" in line)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read() and process.wait() == 130
