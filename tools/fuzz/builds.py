"""The ways in which Weft can compile a program, and the oracle's way."""

import platform
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
CLANG = ["clang-22", "-cl-std=CL3.0", "-w", "-fPIC"]
WIDTHS = [1, 2, 4, 8, 16, 32, 64]
MAPPINGS = ["direct", "grid-stride", "chunked", "hybrid"]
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


def link(code: Path) -> Path:
    library = code.with_suffix(".so")
    run_tool("ld", "-shared", "-z", "noexecstack", code, "-o", library)
    return library


def compile_oracle(source: Path) -> Path:
    code, builtins = source.with_name("oracle.o"), HERE / "runner" / "builtins.h"
    # A kernel with undefined behaviour traps here, instead of being blamed on Weft.
    checks = "signed-integer-overflow,integer-divide-by-zero,array-bounds,float-cast-overflow"
    options = ["-O0", f"-fsanitize={checks}", "-fsanitize-trap=all", "-cl-no-stdinc"]
    run_tool(*CLANG, *options, "-include", builtins, "-c", source, "-o", code)
    return link(code)


@dataclass(frozen=True)
class Build:
    name: str
    # Its share of a campaign's kernels.
    weight: int
    options: tuple[str, ...] = ()

    def prepare(self, weft: Path, source: Path) -> list[str]:
        """Returns the runner's arguments for the program. `weft` is a build folder."""
        raise NotImplementedError

    def launch_count(self) -> int:
        return 3

    def lets_returns_arrive(self) -> bool:
        return "-weft-check" not in self.options


class JustInTime(Build):
    def prepare(self, weft: Path, source: Path) -> list[str]:
        return ["build", str(source), " ".join(["-cl-std=CL3.0", "-w", *self.options])]

    def launch_count(self) -> int:
        # Each launch would be compiled anew, and a new kernel is a better use of that time.
        return 1


class OnGPU(JustInTime):
    def prepare(self, weft: Path, source: Path) -> list[str]:
        return ["cuda", *super().prepare(weft, source)[1:]]


class Mapped(JustInTime):
    """A GPU's work mapping, run on the CPU."""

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

    def prepare(self, weft: Path, source: Path) -> list[str]:
        before, after, code = (source.with_suffix(end) for end in (".bc", ".cpu.bc", ".o"))
        unoptimized = ["--target=spir64", "-O2", "-Xclang", "-disable-llvm-passes"]
        run_tool(*CLANG, *unoptimized, "-emit-llvm", "-c", source, "-o", before)
        plugin = f"-load-pass-plugin={weft}/lib/WeftPlugin.so"
        run_tool("opt-22", plugin, "-verify-each", *self.options, before, "-o", after)
        run_tool("llc-22", "-relocation-model=pic", "-filetype=obj", after, "-o", code)
        return ["load", str(link(code))]


def all_builds() -> dict[str, Build]:
    builds = [
        JustInTime("jit", 24),
        *(JustInTime(f"jit-width-{w}", 1 if w > 16 else 2, (f"-weft-width={w}",)) for w in WIDTHS),
        JustInTime("jit-O0", 3, ("-cl-opt-disable",)),
        JustInTime("jit-check", 1, ("-weft-check",)),
        ClangPlugin("aot", 2, ("-O2", "-march=native")),
        ClangPlugin("aot-O0", 2, ("-O0",)),
        OptPipeline("opt", 1, ("-passes=weft-cpu",)),
        *(Mapped(f"ptx-{name}", 1, ("map", f"mapping={name}")) for name in MAPPINGS),
        Mapped("ptx-auto", 2, ("map-known", "mapping=auto")),
        Mapped("ptx-jammed", 1, ("map-known", "mapping=grid-stride;tile=2x2")),
    ]
    if platform.machine() == "x86_64" and "avx2" in Path("/proc/cpuinfo").read_text():
        builds.append(ClangPlugin("aot-avx2", 1, ("-O2", "-march=x86-64-v3")))
    if Path("/dev/nvidiactl").exists():
        mappings = {name: name for name in [*MAPPINGS, "auto"]} | {"jammed": "auto;tile=2x2"}
        builds += [OnGPU(f"cuda-{k}", 1, (f"-weft-mapping={v}",)) for k, v in mappings.items()]
    return {build.name: build for build in builds}
