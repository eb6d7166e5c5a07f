"""Runs cases from MLIR's gpu dialect, with the calls that `gpu.launch_func` becomes."""

from __future__ import annotations

import ctypes as C
import re
from ctypes import c_size_t, c_ssize_t, c_void_p
from pathlib import Path

import numpy as np
from case import Case, Local
from device import HostMemory, run


class MLIRDevice(HostMemory):
    """An array becomes a memref of its rank, with dynamic sizes."""

    def __init__(self, build: Path) -> None:
        super().__init__()
        self.plugin = build / "lib/WeftMLIR.so"
        self.lib = C.CDLL(str(build / "lib/libweft-mlir-runtime.so"))
        for function in (
            self.lib.mgpuMemAlloc,
            self.lib.mgpuModuleLoad,
            self.lib.mgpuModuleGetFunction,
        ):
            function.restype = c_void_p
        self.values: list[np.ndarray] = []
        self.launch_args: tuple[object, ...] = ()

    def allocate(self, size: int) -> int:
        return self.lib.mgpuMemAlloc(c_size_t(size), None, False)

    def free(self, address: int) -> None:
        self.lib.mgpuMemFree(c_void_p(address), None)

    def load_kernel(self, name: str, source: str) -> c_void_p:
        pipeline = "--pass-pipeline=builtin.module(weft-gpu-to-cpu)"
        lowered = run("mlir-opt-22", f"--load-pass-plugin={self.plugin}", pipeline, stdin=source)
        escaped = re.findall(r'offload = "(.*)"', lowered)[0].encode()
        bitcode = re.sub(
            rb"\\(\\|..)", lambda m: m[1] if m[1] == b"\\" else bytes([int(m[1], 16)]), escaped
        )
        module = c_void_p(self.lib.mgpuModuleLoad(bitcode, c_size_t(len(bitcode))))
        return c_void_p(self.lib.mgpuModuleGetFunction(module, name.encode()))

    def build(self, case: Case, source: str) -> None:
        assert case.local
        self.values, shared_bytes = [], 0
        for index, arg in enumerate(case.args):
            if isinstance(arg, Local):
                shared_bytes = arg.size
            elif isinstance(arg, np.ndarray):
                strides = [np.prod(arg.shape[dim + 1 :]) for dim in range(arg.ndim)]
                fields = [self.addresses[index]] * 2 + [0, *arg.shape, *strides]
                self.values += [np.array(field, np.int64) for field in fields]
            else:
                self.values.append(np.array(arg))
        params = (c_void_p * len(self.values))(*(value.ctypes.data for value in self.values))
        size, block = ([*sizes, 1, 1][:3] for sizes in (case.size, case.local))
        shape = map(c_ssize_t, [items // local for items, local in zip(size, block)] + block)
        kernel = self.load_kernel(case.kernel, source)
        self.launch_args = (kernel, *shape, shared_bytes, None, params, None, c_size_t(len(params)))

    def launch(self, times: int = 1) -> None:
        for _ in range(times):
            self.lib.mgpuLaunchKernel(*self.launch_args)
