"""Runs a kernel through the runtime library, which must leave the host's signals alone."""

import ctypes as C
import re
import sys
from pathlib import Path

KERNEL = b"""
target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr %out) {
  store i32 7, ptr %out
  ret void
}
"""


def handled() -> list[int]:
    """The standard signals that have a handler or are ignored. The C library owns later ones."""
    masks = re.findall(r"Sig(?:Cgt|Ign):\s*(\w+)", Path("/proc/self/status").read_text())
    return [int(mask, 16) % 2**31 for mask in masks]


before = handled()
lib = C.CDLL(sys.argv[1])
lib.mgpuModuleLoad.restype = lib.mgpuModuleGetFunction.restype = C.c_void_p
module = C.c_void_p(lib.mgpuModuleLoad(KERNEL, C.c_size_t(len(KERNEL))))
kernel = C.c_void_p(lib.mgpuModuleGetFunction(module, b"k"))
out, one = C.c_int(), C.c_size_t(1)
params = C.pointer(C.pointer(C.pointer(out)))
lib.mgpuLaunchKernel(kernel, *[one] * 6, 0, None, params, None, one)
assert out.value == 7
assert handled() == before, (before, handled())
