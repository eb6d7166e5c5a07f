"""CUDA's spelling of what the generator writes in OpenCL C's."""

import re
from pathlib import Path

PTX_FORMS = (Path(__file__).resolve().parent.parent / "ptx.cuh").read_text()
PTX_NAMES = re.findall(r"^  X\((\w+),", PTX_FORMS, re.MULTILINE)
IDS = {
    "local_id": "threadIdx.@",
    "group_id": "blockIdx.@",
    "local_size": "blockDim.@",
    "enqueued_local_size": "blockDim.@",
    "num_groups": "gridDim.@",
    "global_id": "(blockIdx.@ * blockDim.@ + threadIdx.@)",
    "global_size": "(gridDim.@ * blockDim.@)",
}
# In this order.
SPELLINGS = {
    r"OPENCL FP_CONTRACT": "STDC FP_CONTRACT",
    r"kernel void": 'extern "C" __global__ void',
    r"local uint \*scratch, ": "",
    r"local (\w+ tile\[)": r"__shared__ \1",
    r"static (?!constant)": "static __device__ ",
    r"static constant": "static __constant__",
    r"(?:global|local) (?=(?:const )?\w+ \*)": "",
    r"restrict\b": "__restrict__",
    r"barrier\(\w+\)": "__syncthreads()",
    r"sub_group_barrier\(\w+\)": "__syncwarp()",
    r"atomic_work_item_fence\([^)]*\)": "__threadfence()",
    r"atomic_xchg\b": "atomicExch",
    r"atomic_cmpxchg\b": "atomicCAS",
    **{f"atomic_{op}\\b": f"atomic{op.title()}" for op in "add sub min max and or xor".split()},
    r"as_uint\b": "__float_as_uint",
    r"as_float\b": "__uint_as_float",
    r"mul_hi\b": "__umulhi",
}


def translate(source: str) -> str:
    for pattern, spelling in SPELLINGS.items():
        source = re.sub(rf"\b{pattern}", spelling, source)
    return re.sub(r"get_(\w+)\((\d)\)", lambda m: IDS[m[1]].replace("@", "xyz"[int(m[2])]), source)
