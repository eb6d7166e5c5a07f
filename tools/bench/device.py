"""What the benchmark needs of anything that runs kernels."""

from __future__ import annotations

from typing import Protocol

import numpy as np
from case import Case


class DeviceError(RuntimeError):
    pass


class Device(Protocol):
    """Holds one case at a time."""

    def upload(self, case: Case) -> None:
        """Makes the case's buffers, in place of those of the case before."""

    def build(self, case: Case, source: str) -> None:
        """Compiles the uploaded case's kernel and sets its arguments."""

    def launch(self, times: int = 1) -> None:
        """Enqueues the kernel so many times, and waits."""

    def write_output(self, array: np.ndarray) -> None:
        """Sets the contents of the first argument."""

    def read_output(self, array: np.ndarray) -> None:
        """Copies the first argument into `array`."""
