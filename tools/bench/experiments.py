"""The comparisons that the benchmark can make. Each prints its table as it goes."""

from __future__ import annotations

import os
import platform
import re
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Callable, Sequence

from cases import SUITE_OF, port_of
from cases.chains import SOLVERS
from contender import Contender
from device import run
from platforms import find_vendors
from regret import find_fastest_plan
from table import Table, Times

ROUNDS = 3


@dataclass
class Settings:
    build: Path
    cases: list[str]
    platforms: list[str]
    device: str
    scale: int
    threads: int
    warm: float
    # An earlier result, whose times stand in for all contenders but the first.
    reused: Table | None

    def contender(
        self, name: str, args: list[str], environment: dict[str, str], threads: int | None
    ) -> Contender:
        if threads:
            environment = environment | {"WEFT_THREADS": str(threads)}
        return Contender(name, [f"--scale={self.scale}", f"--warm={self.warm}", *args], environment)

    def opencl(
        self, name: str, vendor: str = "weft", options: str = "", threads: int | None = None
    ) -> Contender:
        environment = {"OCL_ICD_VENDORS": f"{find_vendors(vendor, self.build)}/"}
        return self.contender(
            name, [f"--device={self.device}", f"--options={options}"], environment, threads
        )

    def objects(self, name: str, options: str = "", fix_local: bool = True) -> Contender:
        args = [f"--build={self.build}", f"--options={options}"] + ["--fix-local"] * fix_local
        return self.contender(name, args, {}, None)

    def start_table(self, title: str, columns: list[str]) -> Table:
        table = Table(title, describe_machine(), self.scale, columns)
        table.print_header()
        return table


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} CPUs"


def ask_all(contenders: Sequence[Contender], request: str, earlier: Times) -> Times:
    """Asks each contender that has not failed `earlier`."""
    return [
        contender.ask(request) if time else None for contender, time in zip(contenders, earlier)
    ]


def measure(contenders: Sequence[Contender], name: str, request: str) -> tuple[Times, Times]:
    """The times to a case's first result, and the best answers to `request`, taken in turns."""
    first = [contender.ask(f"load {name}") for contender in contenders]
    rounds: list[Times] = [first]
    for _ in range(ROUNDS):
        rounds.append(ask_all(contenders, request, rounds[-1]))
    checked = ask_all(contenders, "check", rounds[-1])
    return first, [ok and min(samples) for ok, *samples in zip(checked, *rounds[1:])]


def race(
    settings: Settings, title: str, contenders: list[Contender], overheads: bool = False
) -> Table:
    """Times every case on every contender."""
    reused, columns = settings.reused, [contender.name for contender in contenders]
    if reused:
        if not set(columns[1:]) <= set(reused.columns) or reused.scale != settings.scale:
            raise SystemExit("--reuse: that result has other columns or another scale")
        if missing := set(settings.cases) - set(reused.cases):
            raise SystemExit(f"--reuse: that result lacks {', '.join(sorted(missing))}")
    running = contenders[:1] if reused else contenders
    table, first_results = settings.start_table(title, columns), []
    for name in settings.cases:
        first, best = measure(running, name, "time")
        first_results.append(first)
        if reused:
            best = [*best, *(reused.cases[name][reused.columns.index(c)] for c in columns[1:])]
        table.add(name, best)
    if overheads and not reused:
        typical = [median(column) if all(column) else None for column in zip(*first_results)]
        table.add("first build in a process", first_results[0], overhead=True)
        table.add("source to first result", typical, overhead=True)
        table.add("empty launch and wait", measure(running, "empty", "latency")[1], overhead=True)
    for contender in contenders:
        contender.close()
    return table


def peers(settings: Settings) -> Table:
    """Weft against the faster of its peers, all with their default settings"""
    first, *others = settings.platforms
    title = (
        f"Speed of {first} over the best of {', '.join(others)}" if others else f"Times of {first}"
    )
    return race(
        settings,
        title,
        [settings.opencl(name, name) for name in settings.platforms],
        overheads=True,
    )


def width(settings: Settings) -> Table:
    """the default width against width 1, on one thread"""
    vector = settings.opencl("default", threads=1)
    scalar = settings.opencl("width 1", options="-weft-width=1", threads=1)
    return race(
        settings, "Speed of the default width over width 1, on one thread", [vector, scalar]
    )


def threads(settings: Settings) -> Table:
    """many threads against one"""
    many = settings.opencl(f"{settings.threads} threads", threads=settings.threads)
    return race(
        settings, f"Speed of {many.name} over one", [many, settings.opencl("1 thread", threads=1)]
    )


def aot(settings: Settings) -> Table:
    """objects from `weft compile --local` against the JIT"""
    contenders = [settings.objects("object"), settings.opencl("JIT")]
    return race(settings, "Speed of objects made for one local size over the JIT", contenders)


def aot_generic(settings: Settings) -> Table:
    """objects that take any local size against the JIT"""
    contenders = [settings.objects("object", fix_local=False), settings.opencl("JIT")]
    return race(settings, "Speed of objects made for any local size over the JIT", contenders)


def avx2(settings: Settings) -> Table:
    """the default width against width 1, both built for AVX2"""
    vector = settings.objects("default", "--cpu x86-64-v3")
    scalar = settings.objects("width 1", "--cpu x86-64-v3 --width 1")
    return race(settings, "Speed of the default width over width 1, with AVX2", [vector, scalar])


def regret(settings: Settings) -> Table:
    """the cost model's plan against the fastest of its candidates"""
    table = settings.start_table("Speed of the model's plan over the best", ["model", "best"])
    for name in settings.cases:
        if SUITE_OF[name] not in ("basic", "applications", "programs"):
            continue
        plan = find_fastest_plan(settings.build, name, settings.scale)
        pair = [settings.opencl("model"), settings.opencl("best", options=f"-weft-plan={plan}")]
        pair[0].environment["WEFT_TUNE"] = "0"
        table.add(name, measure(pair, name, "time")[1])
        for contender in pair:
            contender.close()
    return table


def race_ports(settings: Settings, language: str, suffix: str, original: Contender) -> Table:
    cases = [name for name in settings.cases if port_of(name, suffix).exists()]
    if not cases:
        raise SystemExit(f"none of these cases is written in {language}")
    args = [f"--build={settings.build}", f"--suffix={suffix}", "--fix-local"]
    contenders = [settings.contender(language, args, {}, None), original]
    return race(replace(settings, cases=cases), f"Speed of {language} over OpenCL C", contenders)


def cuda(settings: Settings) -> Table:
    """kernels in CUDA against the same in OpenCL C, both as objects"""
    return race_ports(settings, "CUDA", "cu", settings.objects("OpenCL C"))


def mlir(settings: Settings) -> Table:
    """kernels in MLIR against the same in OpenCL C, both through the JIT"""
    return race_ports(settings, "MLIR", "mlir", settings.opencl("OpenCL C"))


def race_modules(settings: Settings, level: int) -> Table:
    module, source = settings.opencl("SPIR-V"), settings.opencl("OpenCL C")
    module.command.append(f"--spirv={level}")
    return race(settings, f"Speed of SPIR-V from clang -O{level} over OpenCL C", [module, source])


def spirv(settings: Settings) -> Table:
    """SPIR-V from `clang -O0` against its source"""
    return race_modules(settings, 0)


def spirv_o2(settings: Settings) -> Table:
    """SPIR-V from `clang -O2` against its source"""
    return race_modules(settings, 2)


def thrust(settings: Settings) -> Table:
    """Thrust's reduce, scan and sort of 2^24 integers against the C++ library's"""
    table = settings.start_table("Thrust over the C++ library", ["Thrust", "serial", "parallel"])
    sources = Path(__file__).resolve().parent / "algorithms"
    with TemporaryDirectory() as folder:
        library, program = f"{folder}/library.o", f"{folder}/thrust"
        options = ["-O3", "-march=native", "-fopenmp"]
        run("c++", *options, "-c", sources / "library.cpp", "-o", library)
        nvcc = settings.build / "bin/weft-nvcc"
        run(nvcc, "-O2", sources / "thrust.cu", library, "-lgomp", "-o", program)
        # OpenMP's threads would spin while the next contender runs.
        output = run("env", "OMP_WAIT_POLICY=passive", program)
    for name, *times in map(str.split, output.splitlines()):
        table.add(name, [float(time) or None for time in times])
    return table


def race_overlap(settings: Settings, what: str, args: list[str]) -> Table:
    weft = {"OCL_ICD_VENDORS": f"{find_vendors('weft', settings.build)}/"}
    contenders = [
        settings.contender(name, ["--chains", *args], weft | {"WEFT_PIPELINE": value}, None)
        for name, value in (("overlapped", "1"), ("one by one", "0"))
    ]
    return race(settings, f"Speed of overlapping {what} over running them one by one", contenders)


def pipeline(settings: Settings) -> Table:
    """chains of launches as a plain queue runs them, against WEFT_PIPELINE=0"""
    return race_overlap(settings, "launches", [])


def pipeline_cuda(settings: Settings) -> Table:
    """the same for the solvers among them, on a CUDA stream"""
    cases = [name for name in settings.cases if name in SOLVERS]
    if not cases:
        raise SystemExit("none of these cases is written in CUDA")
    args = [f"--build={settings.build}", "--suffix=cu"]
    return race_overlap(replace(settings, cases=cases), "CUDA's launches", args)


def time_new_processes(settings: Settings, name: str) -> Times:
    """The times to a first result in a process with an empty cache, and then in a second one."""
    contender, times = settings.opencl("weft"), []
    for _ in range(2):
        times.append(contender.ask(f"load {name}"))
        contender.stop()
    contender.close()
    return times


def cache(settings: Settings) -> Table:
    """a new process's first result with a warm cache against an empty one"""
    table = settings.start_table("Speed to a first result, warm cache over cold", ["warm", "cold"])
    for name in settings.cases:
        table.add(name, time_new_processes(settings, name)[::-1])
    return table


def compile_time(settings: Settings) -> Table:
    """the time to a first result with 128 conditional barriers, and with ten times as many"""
    table = settings.start_table("Growth of compile time with ten times the code", ["1x", "10x"])
    contender = settings.opencl("weft")
    contender.ask("load empty")  # Loading the compiler is no part of it.
    table.add(
        "conditional_barriers", [contender.ask(f"load barriers_{size}") for size in table.columns]
    )
    contender.close()
    return table


EXPERIMENTS: dict[str, Callable[[Settings], Table]] = {
    experiment.__name__.replace("_", "-"): experiment
    for experiment in (
        *(peers, width, threads, aot, aot_generic, avx2, regret),
        *(cuda, thrust, mlir, spirv, spirv_o2, pipeline, pipeline_cuda, cache, compile_time),
    )
}
