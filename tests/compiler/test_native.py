import os
import re
import signal
import textwrap
import time
from contextlib import suppress

import llvmlite.binding as llvm
import pytest
from everyday import BitQueens

import clew
from clew.engine import disk_cache, native
from clew.puzzles.queens.halves import tables


def test_ctrl_c_arrives_though_a_library_would_swallow_it(monkeypatch):
    def load(plan):
        with suppress(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
            time.sleep(0.1)

    monkeypatch.setattr(native, "load", load)
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            native.Kernel(None)
    finally:
        signal.signal(signal.SIGINT, usual)


APPLE = native.Target("arm64-apple-darwin23.0.0", "apple-m1", "", 256)


@pytest.fixture
def on_apple(monkeypatch):
    """The assembly for Apple silicon of each kernel that runs here, in as many lanes."""
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    monkeypatch.setenv("CLEW_SIMD", "avx2")
    texts = []

    def load(plan, real=native.load):
        with native.LOCK:
            texts.append(native.machine(APPLE).emit_assembly(native.optimized(plan, APPLE)))
        return real(plan)

    monkeypatch.setattr(native, "load", load)
    return texts


@pytest.mark.parametrize(
    "line",
    ["count queens 12", "count maze", "best maze", "list change 30", "tally cycles --by length"],
)
def test_apple_silicon_calls_the_c_library_through_a_register(line, cli, on_apple):
    """A direct branch reaches 128 MB, and the loader aborts where that is too short."""
    tables.cache_clear()
    assert cli(line, "--engine", "compiled").status == 0
    assert on_apple
    for text in on_apple:
        assert all(f"\n{name}:" in text for name in re.findall(r"\tbl?\t(_\w+)", text))


def test_lanes_are_packed_by_neon(on_apple):
    if not native.target().vector_bits:
        pytest.skip("this processor has no lanes")
    assert clew.count(BitQueens(9), engine="compiled") == 352
    assert any("\ttbl" in text for text in on_apple)


def test_a_kernel_with_no_data_may_call_the_c_library(python, tmp_path, monkeypatch):
    monkeypatch.setenv("CLEW_CACHE_DIR", str(tmp_path))
    (tmp_path / "clearing.py").write_text(
        textwrap.dedent("""
        from clew.compiler.raw import Cells
        from clew.engine import native
        from clew.engine.translation.module import Module

        def clear(layout: None, cells: Cells) -> int:
            for at in range(size := cells[0]):
                cells[at] = 0
            return size

        cells, plan = native.Array.of([2, 1, 2]), Module(clear, None)
        assert "memset" in str(native.optimized(plan, native.target()))
        print(native.Kernel(plan)(cells), *cells.cells[:3])
    """)
    )
    assert python("clearing.py") == (0, "2 0 0 2\n", "")


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_a_full_disk_leaves_nothing_in_the_cache(python, tmp_path, monkeypatch):
    monkeypatch.setenv("CLEW_CACHE_DIR", str(tmp_path / "cache"))
    script = """
        import resource
        from clew.engine import disk_cache

        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        print([len(disk_cache.cached([size], lambda: bytes(size))) for size in (1000, 100_000)])
    """
    assert python("-B", stdin=script) == (0, "[1000, 100000]\n", "")
    assert os.listdir(tmp_path / "cache") == []


def test_ctrl_c_leaves_nothing_in_the_cache(tmp_path, monkeypatch):
    def interrupted(*paths):
        raise KeyboardInterrupt

    monkeypatch.setenv("CLEW_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(os, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        disk_cache.cached([], lambda: b"code")
    assert os.listdir(tmp_path) == []


def test_an_interrupted_command_lets_another_thread_finish_its_file(python, tmp_path):
    script = """
        import os, pathlib, threading, time
        import clew.cli
        from clew.engine import disk_cache

        def slowly(*paths, replace=os.replace):
            begun.set()
            time.sleep(0.1)
            replace(*paths)

        def run(args):
            path = pathlib.Path("cache/a.clew")
            threading.Thread(target=disk_cache.store, args=(path, b"")).start()
            begun.wait()
            raise KeyboardInterrupt

        begun, os.replace, clew.cli.run = threading.Event(), slowly, run
        clew.cli.main([])
    """
    assert (python(stdin=script).status, os.listdir(tmp_path / "cache")) == (130, ["a.clew"])
