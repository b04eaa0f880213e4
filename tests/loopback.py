"""A Dask scheduler and workers of our own, as processes on the loopback interface."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import clew


class Loopback(ExitStack):
    """The processes start in `folder`, and can import clew but none of the caller's modules."""

    def __init__(self, folder):
        super().__init__()
        self.folder, file = folder, Path(folder, "scheduler.json")
        self.scheduler = self.start(
            "scheduler", "--port", "0", "--no-jupyter", "--scheduler-file", file
        )
        while not (file.exists() and file.read_text().strip().endswith("}")):
            assert self.scheduler.poll() is None, "the scheduler did not start"
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]

    def start(self, role, *args):
        local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        process = subprocess.Popen(
            [sys.executable, "-m", f"distributed.cli.dask_{role}", *args, *local],
            cwd=self.folder,
            env=os.environ | {"PYTHONPATH": str(Path(clew.__file__).parents[1])},
            stderr=subprocess.DEVNULL,
        )
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def worker(self):
        options = "--nthreads", "1", "--no-nanny", "--local-directory", self.folder
        return self.start("worker", self.address, *options)
