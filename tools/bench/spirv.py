"""Runs cases on an OpenCL platform from the SPIR-V that Clang makes of their source."""

from __future__ import annotations

import ctypes as C
from pathlib import Path
from tempfile import TemporaryDirectory

from device import run
from opencl import OpenCLDevice


class SPIRVDevice(OpenCLDevice):
    def __init__(self, kind: str, options: str, level: str) -> None:
        super().__init__(kind, options)
        self.clang = ["clang-22", "--target=spirv64", "-cl-std=CL3.0", f"-O{level}", "-w"]

    def create_program(self, text: str) -> C.c_void_p:
        with TemporaryDirectory() as folder:
            file = Path(folder, "module.spv")
            run(*self.clang, "-c", "-xcl", "-", "-o", file, stdin=text)
            module = file.read_bytes()
        return self.create("clCreateProgramWithIL", self.context, module, C.c_size_t(len(module)))
