"""Usage: dialects.py FOLDER TRIPLE LEVEL KERNEL.cl...

Runs semantics kernels from the IR that stock Clang makes for a triple.
"""

import re
import subprocess
import sys
import zlib
from pathlib import Path

import numpy

WORDS = 1 << 14
RANGE = ("global", "local", "offset")
# docs/plugin.md gives the same flags.
FEATURES = (
    "-cl-ext=-all,+cl_khr_fp64,+__opencl_c_fp64,+cl_khr_int64_base_atomics,"
    "+cl_khr_int64_extended_atomics,+cl_khr_subgroups,+__opencl_c_subgroups,"
    "+__opencl_c_generic_address_space,+__opencl_c_program_scope_global_variables,"
    "+__opencl_c_atomic_order_acq_rel,+__opencl_c_atomic_order_seq_cst"
)
MACROS = ["atomic_scope_device", "atomic_scope_all_devices", "work_group_collective_functions"]


def failures(path, folder, triple, level):
    source = path.read_text()
    options = " ".join(re.findall(r"^// options: (.*)", source, re.M)).split()
    module, result = folder / "kernel.bc", folder / "out.npy"
    clang = ["clang", f"--target={triple}", level, "-w", "-nogpulib", "-cl-kernel-arg-info"]
    clang += ["-Xclang", FEATURES, *(f"-D__opencl_c_{name}" for name in MACROS)]
    subprocess.run([*clang, *options, "-c", "-emit-llvm", path, "-o", module], check=True)

    lines = re.findall(r"^// launch: (.*)", source, re.M)
    assert lines, f"{path} has no launch"
    for line in lines:
        launch = dict(word.split("=") for word in line.split())
        command = ["weft", "run", module, "--kernel", "test", "--save", f"out={result}"]
        command += [f"--{key}={launch[key]}" for key in RANGE if key in launch]
        command += [f"out=zeros:{WORDS}", f"in={folder / 'in.npy'}", f"n={launch.get('n', 0)}"]
        for name in re.findall(r"void test\(.*local .*?(\w+)\)", source):
            command.append(f"{name}=local:{launch['scratch']}")
        status = subprocess.run(command).returncode
        if status or zlib.crc32(numpy.load(result)) != int(launch["crc"], 16):
            yield f"{path.name} for {triple} at {level}: {line}: wrong"


def main(folder, triple, level, *files):
    folder = Path(folder)
    folder.mkdir(exist_ok=True)
    x = numpy.arange(1, WORDS + 1, dtype=numpy.uint32) * numpy.uint32(2654435761)
    numpy.save(folder / "in.npy", x ^ (x >> 15))
    found = [failure for name in files for failure in failures(Path(name), folder, triple, level)]
    return "\n".join(found) or None


sys.exit(main(*sys.argv[1:]))
