"""Runs cases as objects from `weft compile`, through libweftrt's C interface."""

from __future__ import annotations

import ctypes as C
import subprocess
import tempfile
from ctypes import c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path

import numpy as np
from case import Case, Local
from device import DeviceError

WEFT_ARG_VALUE, WEFT_ARG_BUFFER, WEFT_ARG_LOCAL = 1, 2, 4
Size3 = c_uint64 * 3


class Arg(C.Structure):
    """weft_arg"""

    _fields_ = [("kind", c_uint32), ("scalar", c_uint32), ("data", c_void_p), ("size", c_size_t)]


class Range(C.Structure):
    """weft_range"""

    _fields_ = [("dims", c_uint32), ("size", Size3), ("local", Size3), ("offset", Size3)]


class Launch(C.Structure):
    """weft_launch"""

    _fields_ = [
        ("kernel", c_void_p),
        ("args", C.POINTER(Arg)),
        ("arg_count", c_size_t),
        ("range", Range),
        ("zeros", c_uint64 * 7),
    ]


def run(*command: str | Path) -> None:
    result = subprocess.run(command, stderr=subprocess.PIPE, text=True)
    if result.returncode:
        raise DeviceError(f"{command[0]} failed: {result.stderr}")


class ObjectDevice:
    """The CPU. With `fix_local`, the compiler is told each case's local size."""

    def __init__(self, build: Path, flags: list[str], fix_local: bool) -> None:
        self.weft, self.flags, self.fix_local = build / "bin/weft", flags, fix_local
        self.lib = C.CDLL(str(build / "lib/libweftrt.so"), C.RTLD_GLOBAL)
        self.lib.weft_cpu_device.restype = self.lib.weft_buffer_address.restype = c_void_p
        self.lib.weft_last_error.restype = C.c_char_p
        self.cpu, self.queue = c_void_p(self.lib.weft_cpu_device()), c_void_p()
        self.call("weft_queue_create", self.cpu, 0, C.byref(self.queue))
        self.buffers: dict[int, c_void_p] = {}
        self.values: list[np.ndarray] = []
        self.description = Launch()

    def call(self, name: str, *args: object) -> None:
        if getattr(self.lib, name)(*args):
            raise DeviceError(f"{name}: {self.lib.weft_last_error().decode()}")

    def address(self, index: int) -> int:
        return self.lib.weft_buffer_address(self.buffers[index])

    def upload(self, case: Case) -> None:
        while self.buffers:
            self.lib.weft_buffer_release(self.buffers.popitem()[1])
        for index, arg in enumerate(case.args):
            if isinstance(arg, np.ndarray):
                self.buffers[index] = c_void_p()
                self.call(
                    "weft_buffer_create",
                    self.cpu,
                    c_size_t(arg.nbytes),
                    C.byref(self.buffers[index]),
                )
                C.memmove(self.address(index), arg.tobytes(), arg.nbytes)

    def compile(self, case: Case, source: str) -> C.CDLL:
        flags = self.flags
        if self.fix_local and case.local:
            flags = flags + ["--local", ",".join(map(str, case.local))]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "kernels.cl").write_text(source)
            run(self.weft, "compile", f"{folder}/kernels.cl", *flags, "-o", f"{folder}/kernels.o")
            run("cc", "-shared", f"{folder}/kernels.o", "-lm", "-o", f"{folder}/kernels.so")
            return C.CDLL(f"{folder}/kernels.so")

    def make_arg(self, index: int, arg: object) -> Arg:
        if isinstance(arg, Local):
            return Arg(kind=WEFT_ARG_LOCAL, size=arg.size)
        if isinstance(arg, np.generic):
            self.values.append(np.array(arg))
            return Arg(kind=WEFT_ARG_VALUE, data=self.values[-1].ctypes.data, size=arg.nbytes)
        return Arg(kind=WEFT_ARG_BUFFER, data=self.buffers[index])

    def build(self, case: Case, source: str) -> None:
        kernel = C.c_char.in_dll(self.compile(case, source), f"weft_kernel_{case.kernel}")
        args = (Arg * len(case.args))(*(self.make_arg(*pair) for pair in enumerate(case.args)))
        shape = Range(len(case.size), Size3(*case.size), Size3(*case.local or []))
        self.description = Launch(C.addressof(kernel), args, len(args), shape)

    def launch(self, times: int = 1) -> None:
        for _ in range(times):
            self.call("weft_enqueue_launch", self.queue, C.byref(self.description), None, None)
        self.call("weft_queue_finish", self.queue)

    def write_output(self, array: np.ndarray) -> None:
        C.memmove(self.address(0), array.ctypes.data, array.nbytes)

    def read_output(self, array: np.ndarray) -> None:
        C.memmove(array.ctypes.data, self.address(0), array.nbytes)
