"""The animation in a terminal."""

import os
import signal
import subprocess
import sys

import pytest

import clew
from clew.explorer import terminal
from clew.explorer.observing import Walk


def test_a_pipe_gets_plain_frames(cli):
    status, out, _ = cli("watch queens 4 --delay 0")
    assert status == 0 and "\x1b" not in out
    assert "step 84: 60 tests, 17 nodes, 2 solutions" in out
    frame = out[out.index("step 4:") : out.index("4 queens  step 5:")].splitlines()
    assert frame[1].endswith("The queen at 0,0 attacks that square.")
    assert frame[3:7] == [
        "Q . . .       0 start  ()  left: 0,1 0,2 0,3",
        "x Q . .       1 0,0  (0,)  left: 1,2 1,3",
        "x . x .",
        "x . . x",
    ]


def test_labels_have_no_power_over_the_terminal(cli, tmp_path):
    file = tmp_path / "mine.py"
    file.write_text("from clew.puzzles import *\np = Coloring([('\\x1b[2J', 'b')], colors=2)\n")
    out = cli("watch --delay 0", f"{file}:p").out
    assert "\x1b" not in out and "\\x1b[2J" in out


@pytest.mark.parametrize("delay", ["-1", "nan", "inf"])
def test_a_bad_delay(cli, delay):
    assert cli(f"watch queens --delay={delay}").status == 2


def test_ctrl_c_restores_the_terminal():
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [sys.executable, "-m", "clew", "watch", "queens", "--delay", "0.01"],
        stdout=theirs,
        stderr=theirs,
        env={**os.environ, "TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    os.close(theirs)
    seen = b""
    try:
        while b"step 3" not in seen:
            seen += os.read(ours, 4096)
        process.send_signal(signal.SIGINT)
        while b"interrupted" not in seen:
            seen += os.read(ours, 4096)
        assert process.wait(30) == 130
    finally:
        process.kill()
        os.close(ours)
    assert seen.decode().startswith(terminal.ENTER_SCREEN)
    assert "8 queens" in seen.decode().split(terminal.LEAVE_SCREEN)[1]


def test_a_frame_that_has_tried_everything_has_nothing_left(cli):
    frames = cli("watch queens 4 --delay 0").out.split("4 queens")
    assert "dead end" in frames[10] and "left: 1,3" in frames[10] and "left: 2," not in frames[10]
    assert "left:" not in frames[84]


def test_a_large_board_scrolls_to_the_change(monkeypatch, capsys):
    class Falling(clew.Sequences):
        def picture(self, path):
            return clew.Grid(40, 130, {(len(path), 3 * len(path)): "o"})

    monkeypatch.setenv("LINES", "12")
    monkeypatch.setenv("COLUMNS", "40")
    walk = Walk(Falling([0], 39))
    walk.run(terminal.Watcher(walk, 0, live=True, colored=False))
    frames = [frame.split("\n") for frame in capsys.readouterr().out.split(terminal.HOME)[1:]]
    assert len(frames) == 81
    assert all(len(lines) == 12 and "o" in "".join(lines[3:]) for lines in frames)
    assert max(len(line) for lines in frames for line in lines[:-1]) < 40 + len(terminal.CLEAR_LINE)


def test_a_picture_that_is_no_scene_is_named(cli, tmp_path):
    (file := tmp_path / "mine.py").write_text(
        "import clew\nclass P(clew.Sequences):\n    def picture(self, path): return 'Q..'\n"
    )
    status, _, err = cli("watch --delay 0", f"{file}:P", "ab", "1")
    assert status == 2 and "not a clew.Grid" in err and "Traceback" not in err
