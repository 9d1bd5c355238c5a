"""Files: gzip, encodings, limits and atomic writes."""

import gzip
import io
import os

import pytest
from helpers import command

import hashlife as hl
from hashlife import files


@pytest.mark.parametrize("name", ["a.rle", "a.mc", "a.RLE.gz", "a.b.mc.gz"])
def test_round_trip(tmp_path, name):
    gun = hl.named("gosper-gun").advance(100)
    gun.write(tmp_path / name)
    assert os.listdir(tmp_path) == [name]
    assert (tmp_path / name).read_bytes().startswith(b"\x1f\x8b") == name.endswith(".gz")
    again = hl.read(str(tmp_path / name))
    assert (again, again.generation, again.author) == (gun, 100, "Bill Gosper")


@pytest.mark.parametrize(
    "data",
    [b"3o!", gzip.compress(b"3o!"), b"\xef\xbb\xbf3o!", "#C café\n3o!".encode("latin-1")],
    ids=["plain", "gzip", "bom", "latin-1"],
)
def test_the_content_decides_not_the_name(tmp_path, data):
    (tmp_path / "a.mc.gz").write_bytes(data)
    assert hl.read(tmp_path / "a.mc.gz") == hl.read(io.BytesIO(data)) == hl.named("blinker")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a text file"),
        ("3o!".encode("utf-16"), "UTF-16"),
        (gzip.compress(b"3o!" * 50)[:-12], "cut short"),
        (b"3o\n$?!", "line 2, column 2"),
    ],
    ids=["empty", "binary", "utf-16", "truncated", "stray"],
)
def test_a_bad_file_is_named(tmp_path, data, cause):
    (tmp_path / "bad.rle").write_bytes(data)
    with pytest.raises(hl.FormatError, match=rf"bad\.rle: .*{cause}"):
        hl.read(tmp_path / "bad.rle")


def test_a_gzip_that_inflates_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(files, "MAX_TEXT_BYTES", 2 << 20)
    with pytest.raises(hl.FormatError, match="limit of 2 MB"):
        hl.read(io.BytesIO(gzip.compress(b"b" * (3 << 20))))


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(descriptor):
        raise OSError(28, "No space left on device")

    hl.named("block").write(tmp_path / "a.rle")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match=r"No space.*a\.rle"):
        hl.named("glider").write(tmp_path / "a.rle")
    assert os.listdir(tmp_path) == ["a.rle"] and hl.read(tmp_path / "a.rle") == hl.named("block")


@pytest.mark.posix("Windows has no mode bits, and links need a privilege")
def test_a_write_keeps_links_and_permissions(tmp_path):
    (tmp_path / "real.rle").touch(0o600)
    (tmp_path / "link.rle").symlink_to("real.rle")
    hl.named("block").write(tmp_path / "link.rle")
    assert hl.read(tmp_path / "real.rle") == hl.named("block")
    assert (tmp_path / "real.rle").stat().st_mode & 0o777 == 0o600


def test_an_unknown_extension_is_refused(tmp_path):
    with pytest.raises(hl.InputError, match=r"\.rle"):
        hl.named("block").write(tmp_path / "a.doc")


@pytest.mark.posix("on Windows a folder's mode does not protect it")
def test_a_folder_that_cannot_be_written_is_found_before_the_work(tmp_path):
    (locked := tmp_path / "locked").mkdir()
    (locked / "old.rle").write_text("o!")
    locked.chmod(0o555)
    folder = "/proc/self" if os.geteuid() == 0 else locked  # Root writes in spite of the mode.
    done = command("run", "3o$o!", "--rule", "B34/S234", "-g", "1e9", "-o", f"{folder}/old.rle")
    assert done.returncode == 1 and "old.rle: " in done.stderr and "folder" in done.stderr
