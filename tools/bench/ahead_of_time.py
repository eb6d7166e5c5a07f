"""Runs cases as objects from `weft compile`, through libweftrt's C interface."""

from __future__ import annotations

import ctypes as C
import tempfile
from ctypes import c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path

import numpy as np
from case import Case, Image, Local
from device import DeviceError, HostMemory, run

WEFT_ARG_VALUE, WEFT_ARG_POINTER, WEFT_ARG_LOCAL, WEFT_ARG_IMAGE = 1, 3, 4, 5
Size3 = c_uint64 * 3


class Arg(C.Structure):
    """weft_arg"""

    _fields_ = [("kind", c_uint32), ("scalar", c_uint32), ("data", c_void_p), ("size", c_size_t)]


class ImageArg(C.Structure):
    """weft_image"""

    _fields_ = [
        ("buffer", c_void_p),
        ("format", c_uint32 * 2),
        ("size", c_uint32 * 3),
        ("pitches", c_size_t * 2),
    ]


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
        ("dynamic_local_bytes", c_size_t),
        ("zeros", c_uint64 * 6),
    ]


class ObjectDevice(HostMemory):
    """The CPU. With `fix_local`, the compiler is told each case's local size."""

    def __init__(self, build: Path, suffix: str, flags: list[str], fix_local: bool) -> None:
        super().__init__()
        self.weft, self.suffix = build / "bin/weft", suffix
        self.flags, self.fix_local = flags, fix_local
        self.lib = C.CDLL(str(build / "lib/libweftrt.so"), C.RTLD_GLOBAL)
        for function in (
            self.lib.weft_cpu_device,
            self.lib.weft_buffer_address,
            self.lib.weft_buffer_find,
        ):
            function.restype = c_void_p
        self.lib.weft_last_error.restype = C.c_char_p
        self.cpu, self.queue = c_void_p(self.lib.weft_cpu_device()), c_void_p()
        self.call("weft_queue_create", self.cpu, 0, C.byref(self.queue))
        self.values: list[np.ndarray] = []
        self.images: list[ImageArg] = []
        self.description = Launch()

    def call(self, name: str, *args: object) -> None:
        if getattr(self.lib, name)(*args):
            raise DeviceError(f"{name}: {self.lib.weft_last_error().decode()}")

    def allocate(self, size: int) -> int:
        buffer = c_void_p()
        self.call("weft_buffer_create", self.cpu, c_size_t(size), C.byref(buffer))
        return self.lib.weft_buffer_address(buffer)

    def free(self, address: int) -> None:
        self.lib.weft_buffer_release(c_void_p(self.lib.weft_buffer_find(c_void_p(address))))

    def compile(self, case: Case, source: str) -> C.CDLL:
        flags = self.flags
        if self.fix_local and case.local:
            flags = flags + ["--local", ",".join(map(str, case.local))]
        with tempfile.TemporaryDirectory() as folder:
            stem = f"{folder}/kernels"
            Path(f"{stem}.{self.suffix}").write_text(source)
            run(self.weft, "compile", f"{stem}.{self.suffix}", *flags, "-o", f"{stem}.o")
            run("cc", "-shared", f"{stem}.o", "-lm", "-o", f"{stem}.so")
            return C.CDLL(f"{stem}.so")

    def build(self, case: Case, source: str) -> None:
        args, shared_bytes = [], 0
        for index, arg in enumerate(case.args):
            if isinstance(arg, Local) and self.suffix == "cu":
                shared_bytes = arg.size
            elif isinstance(arg, Local):
                args.append(Arg(kind=WEFT_ARG_LOCAL, size=arg.size))
            elif isinstance(arg, np.generic):
                self.values.append(np.array(arg))
                args.append(Arg(WEFT_ARG_VALUE, data=self.values[-1].ctypes.data, size=arg.nbytes))
            elif isinstance(arg, Image):
                buffer = self.lib.weft_buffer_find(c_void_p(self.addresses[index]))
                self.images.append(ImageArg(buffer, arg.channel_format, arg.region))
                args.append(Arg(WEFT_ARG_IMAGE, data=C.addressof(self.images[-1])))
            else:
                args.append(Arg(WEFT_ARG_POINTER, data=self.addresses[index]))
        kernel = C.c_char.in_dll(self.compile(case, source), f"weft_kernel_{case.kernel}")
        shape = Range(len(case.size), Size3(*case.size), Size3(*case.local or []))
        self.description = Launch(
            C.addressof(kernel), (Arg * len(args))(*args), len(args), shape, shared_bytes
        )

    def launch(self, times: int = 1) -> None:
        for _ in range(times):
            self.call("weft_enqueue_launch", self.queue, C.byref(self.description), None, None)
        self.call("weft_queue_finish", self.queue)
