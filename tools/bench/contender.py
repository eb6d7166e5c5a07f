"""One column of a comparison: a platform and its settings, in a process of its own."""

from __future__ import annotations

import os
import select
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Mapping, Sequence

PATIENCE_SECONDS = 300
# Spinning workers go to sleep in this time, and so do not slow the next contender.
PAUSE_SECONDS = 0.01


class Contender:
    """Starts with empty kernel caches. A process that fails is replaced at the next request."""

    def __init__(
        self, name: str, worker_args: Sequence[str], environment: Mapping[str, str]
    ) -> None:
        self.name = name
        self.command = [
            sys.executable,
            "-B",
            str(Path(__file__).with_name("worker.py")),
            *worker_args,
        ]
        self.cache = tempfile.TemporaryDirectory()
        self.environment = {
            **{key: value for key, value in os.environ.items() if key != "OCL_ICD_FILENAMES"},
            **environment,
            "XDG_CACHE_HOME": self.cache.name,
            "CUDA_CACHE_DISABLE": "1",
            "OPENBLAS_NUM_THREADS": "1",
        }
        self.process: subprocess.Popen[bytes] | None = None

    def ask(self, request: str) -> float | None:
        """The answer to one of the requests in worker.py, or None after a failure."""
        self.process = self.process or subprocess.Popen(
            self.command,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
        )
        requests, answers = self.process.stdin, self.process.stdout
        assert requests and answers
        said = b""
        with suppress(BrokenPipeError):
            requests.write(f"{request}\n".encode())
        while select.select([answers], [], [], PATIENCE_SECONDS)[0] and (
            line := answers.readline()
        ):
            if line.startswith(b"answer "):
                time.sleep(PAUSE_SECONDS)
                return float(line.split()[1])
            said += line
        reason = said[-1000:].decode(errors="replace").strip() or "no answer"
        print(f"{self.name}: {request}: {reason}", file=sys.stderr)
        self.stop()
        return None

    def stop(self) -> None:
        """Ends the process, and keeps its caches for the next."""
        if self.process:
            self.process.kill()
            self.process.communicate()
            self.process = None

    def close(self) -> None:
        self.stop()
        self.cache.cleanup()
