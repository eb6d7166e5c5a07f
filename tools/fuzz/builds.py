"""The ways in which Weft can compile a program."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from case import LARGE_FRAMES, MAY_OVERHANG, RETURNS_ARRIVE, WAITS, Case

CLANG = ["clang-22", "-cl-std=CL3.0", "-w", "-fPIC"]
WIDTHS = [1, 2, 4, 8, 16, 32, 64]
MAPPINGS = ["direct", "grid-stride", "chunked", "hybrid"]
AVX2 = "x86-64-v3"
COMPILE_SECONDS = 600


class CompileError(Exception):
    """A compiler crashed, hung or refused the program."""


def run_tool(*command: str | Path) -> None:
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=COMPILE_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise CompileError(f"{command[0]} hung") from error
    if done.returncode:
        raise CompileError(f"{command[0]} exited with {done.returncode}: {done.stderr[:2000]}")


def pipe(data: bytes, *command: str) -> bytes:
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout


def link(code: Path) -> Path:
    library = code.with_suffix(".so")
    run_tool("ld", "-shared", "-z", "noexecstack", code, "-o", library)
    return library


@dataclass(frozen=True)
class Build:
    name: str
    # Its share of a campaign's kernels.
    weight: int
    options: tuple[str, ...] = ()
    # The processor that the JIT compiles for, if not this one.
    cpu: str = ""

    runner: ClassVar[str] = "weft-fuzz-run"
    cuda: ClassVar[bool] = False

    def prepare(self, weft: Path, source: Path) -> list[str]:
        """Returns the runner's arguments for the program. `weft` is a build folder."""
        raise NotImplementedError

    def launch_count(self) -> int:
        return 3

    def accepts(self, case: Case) -> bool:
        is_faulty = RETURNS_ARRIVE in case.source or MAY_OVERHANG in case.source
        reported = "-weft-check" in self.options and is_faulty
        return case.is_cuda == self.cuda and not reported

    def runs_here(self) -> bool:
        needs_avx2 = AVX2 in " ".join([self.cpu, *self.options])
        return not needs_avx2 or " avx2 " in Path("/proc/cpuinfo").read_text()


class JustInTime(Build):
    def prepare(self, weft: Path, source: Path) -> list[str]:
        return ["build", str(source), "-cl-std=CL3.0", "-w", *self.options]

    def launch_count(self) -> int:
        # Each launch would be compiled anew, and a new kernel is a better use of that time.
        return 1


class Switching(JustInTime):
    """Two random plans, which share each launch."""

    def prepare(self, weft: Path, source: Path) -> list[str]:
        return ["switch", *super().prepare(weft, source)[1:]]


class ForGPU(JustInTime):
    def accepts(self, case: Case) -> bool:
        # One thread may run several items, one after another.
        return super().accepts(case) and WAITS not in case.source


class OnGPU(ForGPU):
    runner = "weft-fuzz-gpu"

    def accepts(self, case: Case) -> bool:
        # The driver would set gigabytes aside for them, in each of the processes.
        return super().accepts(case) and LARGE_FRAMES not in case.source

    def runs_here(self) -> bool:
        return Path("/dev/nvidiactl").exists()


class Mapped(ForGPU):
    """A GPU's work mapping, run on the CPU."""

    def accepts(self, case: Case) -> bool:
        # The mapping's own parameters come after those that images imply, which must be last.
        return super().accepts(case) and "image2d_t" not in case.source

    def prepare(self, weft: Path, source: Path) -> list[str]:
        mode, parameters = self.options
        return [mode, str(source), parameters]


class ClangPlugin(Build):
    def prepare(self, weft: Path, source: Path) -> list[str]:
        code, plugin = source.with_suffix(".o"), f"-fpass-plugin={weft}/lib/WeftPlugin.so"
        run_tool(*CLANG, plugin, *self.options, "-c", source, "-o", code)
        return ["load", str(link(code))]


class OptPipeline(Build):
    """Runs LLVM's verifier after each pass."""

    front_end: ClassVar[tuple[str, ...]] = ("--target=spir64", "-Xclang", "-disable-llvm-passes")

    def prepare(self, weft: Path, source: Path) -> list[str]:
        before, after, code = (source.with_suffix(end) for end in (".bc", ".cpu.bc", ".o"))
        run_tool(*CLANG, "-O2", *self.front_end, "-emit-llvm", "-c", source, "-o", before)
        plugin = f"-load-pass-plugin={weft}/lib/WeftPlugin.so"
        run_tool("opt-22", plugin, "-verify-each", *self.options, before, "-o", after)
        run_tool("llc-22", "-relocation-model=pic", "-filetype=obj", after, "-o", code)
        return ["load", str(link(code))]


class FromSPIRV(JustInTime):
    """The options are those of Clang, which makes the module."""

    def command(self) -> list[str]:
        return ["clang-22", "-cl-std=CL3.0", "-w", "--target=spirv64", *self.options, "-c"]

    def prepare(self, weft: Path, source: Path) -> list[str]:
        module = source.with_suffix(".spv")
        run_tool(*self.command(), source, "-o", module)
        return ["build", str(module)]

    def accepts(self, case: Case) -> bool:
        """Leaves out a kernel for which Clang fails, or writes an invalid module."""
        if not super().accepts(case):
            return False
        source = Path(__file__).with_name("prelude.h").read_text() + case.source
        try:
            text = pipe(pipe(source.encode(), *self.command(), "-xcl", "-", "-o-"), "spirv-dis")
            # Debian's validator does not know that this is a constant.
            text = re.sub(rb"OpConstantNull %uint$", b"OpConstant %uint 0", text, flags=re.M)
            pipe(pipe(text, "spirv-as", "--target-env", "spv1.4", "-o", "-", "-"), "spirv-val")
        except subprocess.CalledProcessError:
            return False
        return True


def is_harmed_by_llvm(case: Case) -> bool:
    """LLVM's own optimizer takes these by C's rules."""
    return "UNSPECIFIED" in case.source or "restrict" in case.source


class OptimizedFirst(OptPipeline):
    """From IR whose loops LLVM has rotated, unrolled and vectorized."""

    front_end = ("-march=native", "-fno-strict-aliasing")

    def accepts(self, case: Case) -> bool:
        # See lib/Workarounds/NarrowWraps.cpp.
        wraps = "% 4 * 4]" in case.source
        return super().accepts(case) and not is_harmed_by_llvm(case) and not wraps


class FromOptimizedSPIRV(FromSPIRV):
    """From a module whose loops have been through a code generator too."""

    def accepts(self, case: Case) -> bool:
        return not is_harmed_by_llvm(case) and super().accepts(case)


class CUDAJustInTime(JustInTime):
    cuda = True

    def prepare(self, weft: Path, source: Path) -> list[str]:
        return ["build", str(source), f"-I{weft}/include/weft/cuda", "-w", *self.options]


class CUDAObject(Build):
    """Code for any block size, as weft-nvcc makes it."""

    cuda = True

    def prepare(self, weft: Path, source: Path) -> list[str]:
        code = source.with_suffix(".o")
        run_tool(weft / "bin/weft", "compile", *self.options, source, "-o", code)
        return ["load", str(link(code))]


def all_builds() -> dict[str, Build]:
    on_gpu = {name: name for name in [*MAPPINGS, "auto"]}
    on_gpu |= {"jammed": "auto;tile=2x2", "arrays": "auto;arrays=shared;registers=64"}
    builds = [
        JustInTime("jit", 30),
        JustInTime("jit-avx2", 16, cpu=AVX2),
        *(JustInTime(f"jit-width-{w}", 1, (f"-weft-width={w}",)) for w in WIDTHS),
        JustInTime("jit-scalar", 1, ("-weft-plan=x1",)),
        Switching("jit-switch", 3),
        JustInTime("jit-O0", 10, ("-cl-opt-disable",)),
        JustInTime("jit-check", 1, ("-weft-check",)),
        ClangPlugin("aot", 1, ("-O2", "-march=native")),
        ClangPlugin("aot-avx2", 1, ("-O2", f"-march={AVX2}")),
        ClangPlugin("aot-O0", 1, ("-O0",)),
        OptPipeline("opt", 1, ("-passes=weft-cpu",)),
        OptimizedFirst("opt-O2", 1, ("-passes=weft-cpu",)),
        *(OptPipeline(f"opt-pieces-{n}", 1, (f"-passes=weft-cpu<pieces={n}>",)) for n in (40, 300)),
        *(Mapped(f"ptx-{name}", 1, ("map", f"mapping={name}")) for name in MAPPINGS),
        Mapped("ptx-auto", 1, ("map-known", "mapping=auto")),
        Mapped("ptx-jammed", 1, ("map-known", "mapping=grid-stride;tile=2x2")),
        CUDAJustInTime("cuda", 6),
        CUDAJustInTime("cuda-avx2", 2, cpu=AVX2),
        CUDAJustInTime("cuda-O0", 1, ("-O0",)),
        CUDAObject("cuda-aot", 1),
        FromSPIRV("spirv", 1, ("-O0",)),
        FromOptimizedSPIRV("spirv-O2", 1, ("-O2", "-fno-strict-aliasing")),
        *(OnGPU(f"gpu-{name}", 1, (f"-weft-mapping={how}",)) for name, how in on_gpu.items()),
    ]
    return {build.name: build for build in builds}
