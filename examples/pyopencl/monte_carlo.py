#!/usr/bin/python3
"""Estimates pi with PyOpenCL's random numbers, a kernel of our own and a reduction.

    OCL_ICD_VENDORS=build/etc/OpenCL/vendors/ examples/pyopencl/monte_carlo.py
"""

import sys

import numpy as np
import pyopencl as cl
import pyopencl.array
import pyopencl.clrandom

POINTS = 1 << 22
SOURCE = """
kernel void inside(global const float *x, global const float *y, global int *hit) {
  size_t i = get_global_id(0);
  hit[i] = x[i] * x[i] + y[i] * y[i] <= 1.0f;
}
"""


def main() -> int:
    device = cl.get_platforms()[0].get_devices()[0]
    context = cl.Context([device])
    queue = cl.CommandQueue(context)

    generator = cl.clrandom.PhiloxGenerator(context, seed=1)
    x, y = (generator.uniform(queue, POINTS, np.float32) for _ in range(2))
    hit = cl.array.empty(queue, POINTS, np.int32)
    cl.Program(context, SOURCE).build().inside(queue, (POINTS,), None, x.data, y.data, hit.data)
    estimate = 4 * int(cl.array.sum(hit).get()) / POINTS

    print(f"device: {device.name}")
    print(f"pi is about {estimate:.4f}")
    return int(abs(estimate - np.pi) > 0.005)


if __name__ == "__main__":
    sys.exit(main())
