import os
import re
import signal
import textwrap
import threading
import time
from contextlib import suppress

import llvmlite.binding as llvm
import pytest

from clew.engine import disk_cache, native


def test_ctrl_c_arrives_though_a_library_would_swallow_it(monkeypatch):
    def load(plan):
        with suppress(KeyboardInterrupt):
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            time.sleep(0.1)

    monkeypatch.setattr(native, "load", load)
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            native.Kernel(None)
    finally:
        signal.signal(signal.SIGINT, usual)


CLEARING = """
    declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
    define i64 @entry(ptr %cells) {
        %size = load i64, ptr %cells
        call void @llvm.memset.p0.i64(ptr %cells, i8 0, i64 %size, i1 false)
        ret i64 %size
    }"""


def test_apple_silicon_calls_the_c_library_through_a_register(monkeypatch):
    """A direct branch reaches 128 MB, and the loader aborts where that is too short."""
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    monkeypatch.setattr(llvm, "get_process_triple", lambda: "arm64-apple-darwin23.0.0")
    machine = native.machine(native.Target("apple-m1", "", 0))
    assembly = machine.emit_assembly(llvm.parse_assembly(CLEARING))
    assert re.findall(r"\t(b|bl|blr)\t", assembly) == ["blr"]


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
