"""Long work, Ctrl-C, threads, and the installed command."""

import _thread
import io
import os
import shutil
import subprocess
import sys
import sysconfig
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import mexlab

# No fast path takes these rules, and no law fits them.
SLOW = """
def moves(n):
    return [(n * k + k * k) % n for k in range(n) if pow(k, n, 7) < 4]
"""

ENDLESS = {
    "table": lambda game, folder: game.table(10**7),
    "discover": lambda game, folder: game.discover(time=10**5),
    "check": lambda game, folder: game.check("sg >= 0", time=10**5),
    "prove": lambda game, folder: game.prove("sg <= n", time=10**5),
    "report": lambda game, folder: game.report(folder, time=10**5),
}


def interrupted(call, after=0.7):
    """The timer is a Python thread, so it fires only if the call has released the GIL."""
    timer = threading.Timer(after, _thread.interrupt_main)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        call()
    timer.join()


def wait_until_idle():
    for _ in range(600):
        before = time.process_time()
        time.sleep(0.1)
        if time.process_time() - before < 0.002:
            return
    pytest.fail("the work goes on")


@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_stops_the_work_and_leaves_the_game_usable(name, tmp_path):
    game = mexlab.game(SLOW)
    before = game.table(50)
    interrupted(lambda: ENDLESS[name](game, tmp_path))
    assert game.table(50).equals(before)
    wait_until_idle()
    assert not list(tmp_path.iterdir())


def test_ctrl_c_leaves_the_calls_of_other_threads_alone():
    with ThreadPoolExecutor(2) as pool:
        laws = [pool.submit(mexlab.game(name).discover, "win", time=30) for name in ["box", "wythoff"]]
        interrupted(lambda: mexlab.game(SLOW).table(10**7), after=0.1)
        assert [laws[0].result()(31), laws[1].result()(3, 5)] == [False, False]


def test_long_work_shows_a_bar_on_a_terminal(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

        def write(self, text):
            if "solving" in text and "solving" not in self.getvalue():
                _thread.interrupt_main()
            return super().write(text)

    monkeypatch.setattr(sys, "stderr", Terminal())
    with pytest.raises(KeyboardInterrupt):
        mexlab.game(SLOW).table(10**7)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
def test_a_forked_process_can_still_search():
    script = "import mexlab, os; ask = mexlab.game('box').discover; ask(); os.fork() and os.wait(); print(ask().status)"
    assert subprocess.check_output([sys.executable, "-c", script], timeout=300).split() == [b"proved"] * 2


def test_the_package_installs_the_command():
    def run(*arguments):
        program = shutil.which("mexlab", path=sysconfig.get_path("scripts"))
        return subprocess.run([program, *arguments], capture_output=True, encoding="utf-8")

    assert "lose iff n = 2^i - 1" in run("discover", "box").stdout
    assert run("--version").stdout == f"mexlab {mexlab.__version__}\n"
    assert [run(*words).returncode for words in [("check", "box", "win"), ("--help",), ("nonsense",)]] == [1, 0, 2]
