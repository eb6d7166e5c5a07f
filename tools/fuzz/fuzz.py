#!/usr/bin/python3
"""Compares Weft with an oracle on generated kernels. See docs/testing.md."""

import argparse
import sys
import tempfile
import textwrap
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from builds import Build, CompileError, all_builds
from case import Case
from compare import Comparison, Failure
from generator.kernel import Kernel, generate
from oracle import find_oracle, write_program
from reducer import reduce

BUILDS = all_builds()


def indent(case: Case) -> str:
    lines, depth = [], 0
    for line in str(case).splitlines():
        depth -= line.startswith("}")
        lines.append(textwrap.indent(line, "  " * depth))
        depth += line.endswith("{")
    return "\n".join(lines)


def report(failure: Failure, build: Build) -> None:
    print(f"{failure.case.name} on {build.name}: {failure.kind}: {failure.detail}", flush=True)


def generate_for(seed: int, build: Build) -> Kernel:
    kernel = generate(seed, build.cuda)
    return replace(kernel, launches=kernel.launches[: build.launch_count()])


@dataclass(frozen=True)
class Batch:
    build: Build
    seeds: range

    def cases(self) -> list[Case]:
        cases = (generate_for(seed, self.build).case() for seed in self.seeds)
        return list(filter(self.build.accepts, cases))


def chosen_builds(args: argparse.Namespace) -> list[Build]:
    return args.builds or [build for build in BUILDS.values() if build.runs_here()]


def batches(args: argparse.Namespace) -> list[Batch]:
    """The builds take turns by their weights."""
    turns = sorted(
        (((turn + 0.5) / b.weight, b) for b in chosen_builds(args) for turn in range(b.weight)),
        key=lambda turn: turn[0],
    )
    end = args.first + args.count
    return [
        Batch(turns[start // args.batch % len(turns)][1], range(start, end)[: args.batch])
        for start in range(args.first, end, args.batch)
    ]


def prepare(args: argparse.Namespace) -> int:
    for batch in batches(args):
        if cases := batch.cases():
            with tempfile.TemporaryDirectory(prefix="weft-fuzz-") as folder:
                find_oracle(write_program(cases, Path(folder)), args.oracles)
    return 0


def run_seeds(args: argparse.Namespace) -> int:
    def test(batch: Batch) -> tuple[Build, int, list[Failure]]:
        cases, comparison = batch.cases(), Comparison(args.weft, batch.build, args.oracles)
        return batch.build, len(cases), comparison.failures(cases)

    counts: Counter[str] = Counter()
    failed = 0
    with ThreadPoolExecutor(args.jobs) as pool:
        for build, count, failures in pool.map(test, batches(args)):
            for failure in failures:
                report(failure, build)
            failed += len(failures)
            counts[build.name] += count
    print(", ".join(f"{name}: {count}" for name, count in sorted(counts.items())))
    print(f"{counts.total()} kernels, {failed} failed")
    return failed


def replay(args: argparse.Namespace) -> int:
    cases, builds, failed = [Case.read(path) for path in args.files], chosen_builds(args), 0
    for path, case in zip(args.files, cases):
        if not any(build.accepts(case) for build in builds):
            raise ValueError(f"none of the builds can run {path}")
    for build in builds:
        for failure in Comparison(args.weft, build).failures(list(filter(build.accepts, cases))):
            report(failure, build)
            failed += 1
    print(f"{len(cases)} kernels, {failed} failed")
    return failed


def reduce_seed(args: argparse.Namespace) -> int:
    build = chosen_builds(args)[0]
    kernel = generate_for(args.seed, build)
    comparison = Comparison(args.weft, build)
    failures = comparison.failures([kernel.case()])
    if not failures:
        print(f"seed {args.seed} passes on {build.name}", file=sys.stderr)
        return 1
    failure = reduce(kernel, failures[0], comparison)
    print(textwrap.indent(f"{build.name}: {failure.kind}: {failure.detail}", "// "))
    print(indent(failure.case))
    return 0


def show(args: argparse.Namespace) -> int:
    print(indent(generate(args.seed, chosen_builds(args)[0].cuda).case()))
    return 0


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def matching(pattern: str) -> list[Build]:
    if builds := [build for name, build in BUILDS.items() if fnmatchcase(name, pattern)]:
        return builds
    raise argparse.ArgumentTypeError(f"no build matches '{pattern}'")


def main() -> int:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("--weft", type=Path, default=Path("build"), help="Weft's build folder")
    common.add_argument(
        "--build",
        action="extend",
        dest="builds",
        type=matching,
        metavar="PATTERN",
        help=f"how to compile, repeatable, with * for any text: {', '.join(BUILDS)}",
    )
    seeds = argparse.ArgumentParser(add_help=False, parents=[common])
    seeds.add_argument("--first", type=int, default=0, help="the first seed")
    seeds.add_argument("--count", type=positive, default=1000)
    seeds.add_argument("--batch", type=positive, default=50, help="kernels per program")
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)

    command = commands.add_parser("run", parents=[seeds], help="test a range of seeds")
    command.add_argument("--jobs", type=positive, default=1, help="programs to test at a time")
    command.add_argument("--oracles", type=Path, help="the folder that `prepare` has filled")
    command.set_defaults(action=run_seeds)
    command = commands.add_parser(
        "prepare", parents=[seeds], help="compile the oracles of a run on a machine without Clang"
    )
    command.add_argument("--oracles", type=Path, required=True, help="the folder to fill")
    command.set_defaults(action=prepare)
    command = commands.add_parser("replay", parents=[common], help="test kernels in files")
    command.add_argument("files", type=Path, nargs="+")
    command.set_defaults(action=replay)
    command = commands.add_parser("reduce", parents=[common], help="shrink a failing seed")
    command.add_argument("seed", type=int)
    command.set_defaults(action=reduce_seed)
    command = commands.add_parser("show", parents=[common], help="print a seed's kernel")
    command.add_argument("seed", type=int)
    command.set_defaults(action=show)

    args = parser.parse_args()
    args.weft = args.weft.resolve()
    try:
        return int(args.action(args) > 0)
    except (CompileError, OSError, ValueError) as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    sys.exit(main())
