"""Runs chains of commands on an OpenCL platform."""

from __future__ import annotations

from ctypes import c_size_t, c_void_p
from dataclasses import replace

import numpy as np
from case import COPY, Case, Chain, Command
from opencl import OpenCLDevice


class ChainDevice(OpenCLDevice):
    """Each distinct array is one buffer, and the output is the first."""

    arrays: list[np.ndarray]
    calls: list[tuple[str, tuple[object, ...]]]

    def upload(self, case: Case) -> None:
        assert isinstance(case, Chain)
        self.arrays = case.arrays
        super().upload(replace(case, args=self.arrays))

    def buffer_of(self, index: int, array: object) -> c_void_p:
        return self.buffers[[id(a) for a in self.arrays].index(id(array))]

    def prepare(self, program: c_void_p, command: Command) -> tuple[str, tuple[object, ...]]:
        if command.kernel != COPY:
            return "clEnqueueNDRangeKernel", self.bind(program, command)
        to, source = (self.buffer_of(*each) for each in enumerate(command.args))
        span = map(c_size_t, (0, 0, np.asarray(command.args[0]).nbytes))
        return "clEnqueueCopyBuffer", (self.queue, source, to, *span, 0, None, None)

    def build(self, case: Case, source: str) -> None:
        assert isinstance(case, Chain)
        program = self.build_program(source)
        self.calls = [self.prepare(program, command) for command in case.commands]

    def launch(self, times: int = 1) -> None:
        for name, args in self.calls * times:
            self.call(name, *args)
        self.call("clFinish", self.queue)

    def write_output(self, array: np.ndarray) -> None:
        """A chain may change any of its arrays, so this restores them all."""
        for index, each in enumerate(self.arrays):
            self.transfer("Write", index, each)
