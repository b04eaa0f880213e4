import signal
import threading
import time
from contextlib import suppress

import pytest

from clew.engine import native


def test_ctrl_c_arrives_though_a_library_would_swallow_it(monkeypatch):
    def load(name, plan):
        with suppress(KeyboardInterrupt):
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            time.sleep(0.1)

    monkeypatch.setattr(native, "load", load)
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            native.Kernel("depth_first", None)
    finally:
        signal.signal(signal.SIGINT, usual)
