"""What the benchmark needs of anything that runs kernels."""

from __future__ import annotations

import ctypes
import subprocess
from abc import ABC, abstractmethod
from pathlib import Path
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


class HostMemory(ABC):
    """The part of a Device that follows from buffers which the host can address."""

    def __init__(self) -> None:
        self.addresses: dict[int, int] = {}  # by the argument's index

    @abstractmethod
    def allocate(self, size: int) -> int:
        """The address of a new buffer."""

    @abstractmethod
    def free(self, address: int) -> None:
        """Undoes `allocate`."""

    def upload(self, case: Case) -> None:
        while self.addresses:
            self.free(self.addresses.popitem()[1])
        for index, arg in enumerate(case.args):
            if isinstance(arg, np.ndarray):
                self.addresses[index] = self.allocate(arg.nbytes)
                ctypes.memmove(self.addresses[index], arg.tobytes(), arg.nbytes)

    def write_output(self, array: np.ndarray) -> None:
        ctypes.memmove(self.addresses[0], array.ctypes.data, array.nbytes)

    def read_output(self, array: np.ndarray) -> None:
        ctypes.memmove(array.ctypes.data, self.addresses[0], array.nbytes)


def run(*command: str | Path, stdin: str = "") -> str:
    """The output of a compiler or a linker."""
    result = subprocess.run(command, input=stdin, capture_output=True, text=True)
    if result.returncode:
        raise DeviceError(f"{command[0]} failed: {result.stderr}")
    return result.stdout
