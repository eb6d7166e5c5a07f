"""Runs cases on an OpenCL platform, through ctypes and the system's ICD loader."""

from __future__ import annotations

import ctypes as C
from ctypes import c_size_t, c_uint32, c_uint64, c_void_p

import numpy as np
from case import Case, Command, Image, Local
from device import DeviceError

DEVICE_TYPES = {"cpu": 2, "gpu": 4}
CL_MEM_READ_WRITE = 1
CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE3D = 0x10F1, 0x10F2
CL_PROGRAM_BUILD_LOG = 0x1183


class OpenCLDevice:
    """A context and an in-order queue on the first device of the given type."""

    def __init__(self, kind: str, options: str) -> None:
        self.lib, self.options = C.CDLL("libOpenCL.so.1"), options
        platform, self.id, platforms = c_void_p(), c_void_p(), c_uint32()
        self.call("clGetPlatformIDs", 1, C.byref(platform), C.byref(platforms))
        if platforms.value != 1:
            raise DeviceError(f"the loader sees {platforms.value} platforms, not one")
        self.call(
            "clGetDeviceIDs", platform, c_uint64(DEVICE_TYPES[kind]), 1, C.byref(self.id), None
        )
        self.context = self.create("clCreateContext", None, 1, C.byref(self.id), None, None)
        self.queue = self.create("clCreateCommandQueue", self.context, self.id, c_uint64(0))
        self.buffers: dict[int, c_void_p] = {}
        self.images: dict[int, Image] = {}
        self.launch_args: tuple[object, ...] = ()
        self.built = 0

    def call(self, name: str, *args: object) -> None:
        if status := getattr(self.lib, name)(*args):
            raise DeviceError(f"{name} returned {status}")

    def create(self, name: str, *args: object) -> c_void_p:
        function, status = getattr(self.lib, name), C.c_int32()
        function.restype = c_void_p
        handle = c_void_p(function(*args, C.byref(status)))
        if status.value:
            raise DeviceError(f"{name} returned {status.value}")
        return handle

    def transfer(self, verb: str, index: int, array: np.ndarray) -> None:
        name, span = f"clEnqueue{verb}Buffer", list[object]([c_size_t(0), c_size_t(array.nbytes)])
        if index in self.images:
            region = (c_size_t * 3)(*self.images[index].region)
            name, span = f"clEnqueue{verb}Image", [(c_size_t * 3)(), region, None, None]
        host = c_void_p(array.ctypes.data)
        self.call(name, self.queue, self.buffers[index], 1, *span, host, 0, None, None)

    def create_memory(self, array: np.ndarray) -> c_void_p:
        flags = c_uint64(CL_MEM_READ_WRITE)
        if not isinstance(array, Image):
            return self.create("clCreateBuffer", self.context, flags, c_size_t(array.nbytes), None)
        kind = CL_MEM_OBJECT_IMAGE2D if array.ndim == 3 else CL_MEM_OBJECT_IMAGE3D
        channels = (c_uint32 * 2)(*array.channel_format)
        description = (c_size_t * 9)(kind, *array.region)
        return self.create("clCreateImage", self.context, flags, channels, description, None)

    def upload(self, case: Case) -> None:
        while self.buffers:
            self.call("clReleaseMemObject", self.buffers.popitem()[1])
        self.images = {at: arg for at, arg in enumerate(case.args) if isinstance(arg, Image)}
        for index, arg in enumerate(case.args):
            if isinstance(arg, np.ndarray):
                self.buffers[index] = self.create_memory(arg)
                self.transfer("Write", index, np.ascontiguousarray(arg))

    def create_program(self, text: str) -> c_void_p:
        source = C.c_char_p(text.encode())
        return self.create("clCreateProgramWithSource", self.context, 1, C.byref(source), None)

    def build_program(self, text: str) -> c_void_p:
        # Cases that share a file must not find each other's build in a cache.
        self.built += 1
        program = self.create_program(f"{text}\nconstant int build_{self.built} = 0;\n")
        if self.lib.clBuildProgram(program, 1, C.byref(self.id), self.options.encode(), None, None):
            log = C.create_string_buffer(1 << 20)
            self.call(
                "clGetProgramBuildInfo",
                program,
                self.id,
                CL_PROGRAM_BUILD_LOG,
                c_size_t(len(log)),
                log,
                None,
            )
            raise DeviceError("the build failed: " + log.value.decode(errors="replace"))
        return program

    def buffer_of(self, index: int, array: object) -> c_void_p:
        return self.buffers[index]

    def bind(self, program: c_void_p, case: Case | Command) -> tuple[object, ...]:
        """The arguments of clEnqueueNDRangeKernel."""
        kernel = self.create("clCreateKernel", program, case.kernel.encode())
        for index, arg in enumerate(case.args):
            value: object
            if isinstance(arg, Local):
                size, value = arg.size, None
            elif isinstance(arg, np.generic):
                size, value = arg.nbytes, arg.tobytes()
            else:
                size, value = C.sizeof(c_void_p), C.byref(self.buffer_of(index, arg))
            self.call("clSetKernelArg", kernel, index, c_size_t(size), value)
        # Made once, so that a timed loop pays little for Python.
        sizes = [r and (c_size_t * len(r))(*r) for r in (case.size, case.local)]
        return (self.queue, kernel, len(case.size), None, *sizes, 0, None, None)

    def build(self, case: Case, source: str) -> None:
        self.launch_args = self.bind(self.build_program(source), case)

    def launch(self, times: int = 1) -> None:
        for _ in range(times):
            self.call("clEnqueueNDRangeKernel", *self.launch_args)
        self.call("clFinish", self.queue)

    def write_output(self, array: np.ndarray) -> None:
        self.transfer("Write", 0, array)

    def read_output(self, array: np.ndarray) -> None:
        self.transfer("Read", 0, array)
