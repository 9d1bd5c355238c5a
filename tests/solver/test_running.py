"""Time limits, Ctrl-C, workers and the commands."""

import json
import pickle
import signal
import sys
import threading
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial

import pytest
from helpers import command, run_json

import hashlife as hl
from hashlife.solver import cadical, cubes

# The first solutions are easy to find, and the smallest is far too hard to prove.
HARD = hl.Pattern("b3o3bob2o$2ob3o2b2o$o2bob3obo$b3o2bo2bo$2obo2b2obo$o2b3ob3o$3obob2obo!")


def test_running_out_of_time_proves_nothing():
    with pytest.raises(hl.TimeLimitError, match="still open") as raised:
        list(hl.find_periodic(12, 12, 7, (1, 0), timeout=0.01))
    assert raised.value.best is None
    reports = []
    with pytest.raises(TimeoutError) as raised:
        next(hl.parents(HARD, margin=4, smallest=True, timeout=0.5, progress=reports.append))
    best = pickle.loads(pickle.dumps(raised.value)).best
    assert best.advance(1) == HARD and best == reports[-1].best


@pytest.mark.posix("a signal is sent to the process")
def test_ctrl_c_stops_the_solver_and_keeps_the_best():
    timer = threading.Timer(0.05, signal.pthread_kill, [threading.get_ident(), signal.SIGINT])

    def progress(at):
        if at.best and not timer.ident:
            timer.start()

    with pytest.raises(KeyboardInterrupt) as raised:
        next(hl.parents(HARD, margin=4, smallest=True, progress=progress))
    assert hl.Pattern(raised.value.__notes__[0].partition("\n")[2]).advance(1) == HARD
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_workers_find_the_same(monkeypatch):
    search = partial(hl.find_periodic, 5, 4, 2, smallest=True)

    def listed(patterns):
        found = [
            (p.population, p.digest(ignore_phase=True, ignore_orientation=True)) for p in patterns
        ]
        assert [each for each, _ in found] == sorted(each for each, _ in found)
        return sorted(found)

    alone = listed(search())
    monkeypatch.setattr(cubes, "JOB_SECONDS", 0)
    monkeypatch.setattr(cadical, "_CONFLICTS", 20)
    assert len(alone) > 3 and listed(search(jobs=2)) == alone
    with ThreadPoolExecutor(2) as threads:
        assert listed(search(executor=threads)) == alone
        ship = next(hl.find_periodic(6, 5, 4, (1, 1), smallest=True, executor=threads))
    assert ship.population == 5


def test_a_formula_may_grow_large(monkeypatch):
    expected = next(hl.parents(hl.named("glider"), margin=1, smallest=True)).population
    monkeypatch.setattr(cadical, "_LITERALS_AT_A_TIME", 1000)
    for size in 0, 10_000:
        monkeypatch.setattr(cadical, "_LARGE_LITERALS", size)
        assert next(hl.parents(hl.named("glider"), margin=1, smallest=True)).population == expected


def test_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pysat.solvers", None)
    with pytest.raises(hl.HashlifeError, match="pip install python-sat"):
        hl.parents(hl.named("block"))
    assert command("solve", "--box", "2,2,1", "--dimacs", "-").stdout.startswith("p cnf")


def test_the_command_keeps_the_two_kinds_of_none_apart():
    assert run_json("parents", "o!", "--margin", 0) == {"rle": None, "orphan": False}
    assert "larger margin" in command("parents", "o!", "--margin", 0).stderr
    never = "2o!", "--rule", "B/S0"
    assert run_json("parents", *never)["orphan"] and run_json("is-orphan", *never)["orphan"]
    assert "none at all" in command("parents", *never).stderr
    assert (1, 0) in hl.Pattern(run_json("is-orphan", "2o!")["rle"]).advance(1)


def test_a_command_keeps_its_best_when_time_runs_out(tmp_path):
    (source := tmp_path / "in.rle").write_text(HARD.to_rle())
    options = "--margin", 4, "--smallest", "--timeout", 0.5, "--json"
    done = command("parents", source, *options, "-o", path := tmp_path / "out.rle")
    assert done.returncode == 1 and not json.loads(done.stdout)["proved"]
    assert hl.read(path).advance(1) == HARD and "not proved" in hl.read(path).comments[0]
    assert "is the input" in command("parents", source, "-o", source).stderr


def test_commands_save_what_they_find(tmp_path):
    path = tmp_path / "found.rle"
    done = command("find-periodic", 3, 3, 1, "--all", "--smallest", "-o", path)
    assert "no more in that box: 4 in all" in done.stderr
    assert len(command("identify", path).stdout.splitlines()) == 4
    assert command("find-periodic", 3, 3, 1, "--all", "-o", tmp_path / "a.mc").returncode == 2

    assert run_json("smallest-stator", "sparkcoil", "-o", path)["proved"]
    assert hl.read(path).population == 14 and not hl.read(path).comments
    assert run_json("completions", "3o!", "--margin", 3, "--smallest")["population"] == 7
    assert run_json("find-periodic", 2, 2, 2) == {"rle": None}
    found = run_json("find-periodic", 2, 2, 2, "--max-rule", "B23/S23")
    assert found["rule"] == "B2e3/S23"


def test_the_options_of_a_problem():
    options = "--box", "4,4,2", "-s", "p2", "-s", "D2\\", "-a", "D2|", "-c", "0,1", "-p", "=8"
    found = run_json("solve", *options, "--max-change", 2)
    assert hl.identify(hl.Pattern(found["phases"][1])).name == "beacon"
    assert run_json("solve", *options, "--max-decay", 1) == {"rle": None}
    assert run_json("solve", "-", "--rule", "p", stdin="1\n\n1")["rule"] == "B/S0"
    for bad in ("-s", "p2 p3"), ("-p", "many"), ("-c", "1"), ("--dimacs", "-", "--all"), ("x.csv",):
        assert command("solve", "--box", "4,4,2", *bad).returncode == 2
    assert "generations 0 to 2" in command("solve", "--box", "4,4,2", "-s", "p3").stderr


def test_red_cells_stay_dead_in_a_margin():
    found = run_json(
        "completions", "-", "--margin", 3, stdin="x = 4, y = 2, rule = LifeHistory\nD2.D$4C!"
    )
    assert not {(0, 0), (3, 0)} & set(hl.Pattern(found["rle"]).cells())


def test_the_time_runs_out_while_the_workers_are_silent(monkeypatch):
    class Silent(Executor):
        def submit(self, *_):
            return Future()

    monkeypatch.setattr(cubes, "JOB_SECONDS", 0)
    with pytest.raises(hl.TimeLimitError):
        next(hl.find_periodic(4, 4, 2, executor=Silent(), timeout=0.05))


def test_a_list_is_saved_as_it_grows(tmp_path, monkeypatch):
    path, texts = tmp_path / "found.rle", []
    monkeypatch.setattr("hashlife.cli.solutions._SAVE_SECONDS", 0)
    monkeypatch.setattr("hashlife.solver.search._REPORT_SECONDS", 0)
    monkeypatch.setattr("hashlife.files.write_bytes", lambda _, data: texts.append(data.decode()))
    command("find-periodic", 3, 3, 1, "--all", "-o", path)
    assert [(each.count("!"), "not ended" in each) for each in texts] == [
        *[(count, True) for count in (1, 2, 3, 4)],
        (4, False),
    ]
