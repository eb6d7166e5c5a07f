"""A contender's own process. It answers each line of its input with one time, in seconds.

load CASE    builds a case; the time from source to its first result
time         the time of one launch, among many in a row
latency      the time of one launch and the wait for it
check        launches again, since the code that was timed may be a later variant than the first
"""

from __future__ import annotations

import argparse
import sys
import time
from pathlib import Path
from statistics import median
from typing import Callable

import numpy as np
from ahead_of_time import ObjectDevice
from case import Case
from cases import make_case
from chain_device import ChainDevice
from device import Device, DeviceError
from mlir import MLIRDevice
from opencl import OpenCLDevice
from stream_device import StreamDevice
from spirv import SPIRVDevice

SAMPLES, SAMPLE_SECONDS, LATENCY_SAMPLES = 4, 0.008, 3000


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


class Worker:
    case: Case

    def __init__(self, device: Device, scale: int, suffix: str, warm: float) -> None:
        self.device, self.scale, self.suffix, self.warm = device, scale, suffix, warm

    def verify(self) -> None:
        output = np.empty(self.case.output.shape, self.case.output.dtype)
        self.device.read_output(output)
        if not self.case.accepts(output):
            raise DeviceError("wrong result")

    def load(self, name: str) -> float:
        self.case, source = make_case(name, self.scale, self.suffix)
        self.device.upload(self.case)
        taken = seconds(lambda: self.device.build(self.case, source)) + seconds(self.device.launch)
        self.verify()
        left = self.warm
        while left > 0:
            left -= seconds(self.device.launch)
        return taken

    def time(self) -> float:
        batch = max(1, round(SAMPLE_SECONDS / seconds(self.device.launch)))
        return min(seconds(lambda: self.device.launch(batch)) / batch for _ in range(SAMPLES))

    def latency(self) -> float:
        return median(seconds(self.device.launch) for _ in range(LATENCY_SAMPLES))

    def check(self) -> float:
        self.device.write_output(self.case.output)
        taken = seconds(self.device.launch)
        self.verify()
        return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, default=1)
    parser.add_argument("--warm", type=float, default=0)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--options", default="", help="for clBuildProgram or `weft compile`")
    parser.add_argument("--build", type=Path, help="use this Weft's tools, and not OpenCL")
    parser.add_argument("--suffix", default="cl", help="of the kernels' language")
    parser.add_argument("--fix-local", action="store_true")
    parser.add_argument("--chains", action="store_true")
    parser.add_argument("--spirv", metavar="LEVEL", help="of optimization, for Clang's module")
    args = parser.parse_args()
    device: Device
    if args.suffix == "mlir":
        device = MLIRDevice(args.build)
    elif args.build and args.chains:
        device = StreamDevice(args.build)
    elif args.build:
        device = ObjectDevice(args.build, args.suffix, args.options.split(), args.fix_local)
    elif args.spirv:
        device = SPIRVDevice(args.device, args.options, args.spirv)
    elif args.chains:
        device = ChainDevice(args.device, args.options)
    else:
        device = OpenCLDevice(args.device, args.options)
    worker = Worker(device, args.scale, args.suffix, args.warm)
    for request, *operands in map(str.split, sys.stdin):
        print("answer", getattr(worker, request)(*operands), flush=True)


if __name__ == "__main__":
    try:
        main()
    except DeviceError as error:
        sys.exit(str(error))
