# flake8: noqa: F821 (lit defines `config`)
"""The test suite's configuration. A folder adds its own needs in a lit.local.cfg."""

import os
import platform
import shutil
from pathlib import Path

import lit.formats

source, build = config.weft_source_dir, config.weft_build_dir
plugin = f"{build}/lib/WeftPlugin.so"

config.name = "Weft"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".ll", ".cl", ".cu", ".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = f"{source}/test"
config.test_exec_root = f"{build}/test"
config.available_features.add(platform.machine())
if " avx2 " in Path("/proc/cpuinfo").read_text():
    config.available_features.add("avx2")
if shutil.which("ptxas"):
    config.available_features.add("ptxas")

# A test that hangs fails alone, if psutil is there to end it.
if lit_config.maxIndividualTestTimeIsSupported[0] and not lit_config.maxIndividualTestTime:
    lit_config.maxIndividualTestTime = 900

config.environment["PATH"] = os.pathsep.join(
    [f"{build}/bin", f"{build}/test/bin", config.llvm_bin_dir, os.environ["PATH"]]
)
config.environment["HOME"] = os.environ.get("HOME", build)
config.environment["XDG_CACHE_HOME"] = f"{build}/test/cache"
config.environment["OCL_ICD_VENDORS"] = f"{build}/etc/OpenCL/vendors/"
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"

config.substitutions += [
    # LLVM as packaged has no assertions, so the verifier follows every pass.
    ("%weft-opt", f"opt -load-pass-plugin {plugin} -verify-each"),
    ("%plugin", plugin),
    ("%build", build),
    ("%root", source),
    ("%python", "/usr/bin/python3"),
]

# For tests of the CPU pipeline's decisions, which must not depend on the host:
# unoptimized IR for one processor, and the first stages for the usual launch.
config.substitutions += [
    (
        "%avx512-ir",
        "clang -target x86_64-linux-gnu -march=x86-64-v4 -cl-std=CL2.0 -O1 -w "
        "-Xclang -disable-llvm-passes -fno-discard-value-names -S -emit-llvm -o -",
    ),
    ("%specialize<", "weft-normalize,weft-specialize<facts=usual;"),
]
