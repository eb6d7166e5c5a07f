"""Runs chains of commands on a CUDA stream, with kernels that weft-nvcc has built."""

from __future__ import annotations

import ctypes
from ctypes import c_size_t, c_uint, c_void_p
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from case import COPY, Case, Chain, Command
from device import DeviceError, run

MEMCPY_DEFAULT = 4


class Dim3(ctypes.Structure):
    _fields_ = [("x", c_uint), ("y", c_uint), ("z", c_uint)]


class StreamDevice:
    """Each distinct array is one allocation."""

    case: Chain

    def __init__(self, build: Path) -> None:
        self.nvcc = build / "bin/weft-nvcc"
        self.runtime = ctypes.CDLL(str(build / "lib/libweft-cudart.so.0"))
        self.folder = TemporaryDirectory()
        self.libraries: dict[str, ctypes.CDLL] = {}  # by source
        self.addresses: dict[int, c_void_p] = {}  # by the array's id
        self.calls: list[tuple[str, tuple[object, ...]]] = []
        self.values: list[np.ndarray] = []  # to which the calls point

    def call(self, name: str, *args: object) -> None:
        if error := getattr(self.runtime, name)(*args):
            raise DeviceError(f"{name} gave error {error}")

    def upload(self, case: Case) -> None:
        assert isinstance(case, Chain)
        self.case = case
        while self.addresses:
            self.call("cudaFree", self.addresses.popitem()[1])
        for array in case.arrays:
            address = self.addresses[id(array)] = c_void_p()
            self.call("cudaMalloc", ctypes.byref(address), c_size_t(array.nbytes))
        self.write_output(case.output)

    def prepare(self, library: ctypes.CDLL, command: Command) -> tuple[str, tuple[object, ...]]:
        if command.kernel == COPY:
            to, source = (self.addresses[id(array)] for array in command.args)
            size = c_size_t(np.asarray(command.args[0]).nbytes)
            return "cudaMemcpyAsync", (to, source, size, MEMCPY_DEFAULT, None)
        assert command.local
        values = [
            np.array(self.addresses[id(arg)].value if isinstance(arg, np.ndarray) else arg)
            for arg in command.args
        ]
        self.values += values
        pointers = (c_void_p * len(values))(*(value.ctypes.data for value in values))
        groups = [size // local for size, local in zip(command.size, command.local)]
        grid, block = (Dim3(*[*sizes, 1, 1][:3]) for sizes in (groups, command.local))
        kernel = c_void_p.in_dll(library, f"address_of_{command.kernel}")
        return "cudaLaunchKernel", (kernel, grid, block, pointers, c_size_t(0), None)

    def build(self, case: Case, source: str) -> None:
        if source not in self.libraries:
            file = Path(self.folder.name) / f"{len(self.libraries)}.cu"
            file.write_text(source)
            run(self.nvcc, "-O2", "-shared", "-Xcompiler", "-fPIC", file, "-o", f"{file}.so")
            self.libraries[source] = ctypes.CDLL(f"{file}.so")
        self.values = []
        self.calls = [self.prepare(self.libraries[source], each) for each in self.case.commands]

    def launch(self, times: int = 1) -> None:
        for name, args in self.calls * times:
            self.call(name, *args)
        self.call("cudaDeviceSynchronize")

    def copy(self, to: c_void_p, source: c_void_p, size: int) -> None:
        self.call("cudaMemcpy", to, source, c_size_t(size), MEMCPY_DEFAULT)

    def write_output(self, array: np.ndarray) -> None:
        """A chain may change any of its arrays, so this restores them all."""
        for each in self.case.arrays:
            self.copy(self.addresses[id(each)], c_void_p(each.ctypes.data), each.nbytes)

    def read_output(self, array: np.ndarray) -> None:
        self.copy(c_void_p(array.ctypes.data), self.addresses[id(self.case.output)], array.nbytes)
