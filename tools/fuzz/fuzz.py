#!/usr/bin/python3
"""Compares Weft with an oracle on generated kernels. See docs/testing.md."""

import argparse
import sys
import textwrap
from collections import Counter
from dataclasses import replace
from pathlib import Path

from builds import Build, all_builds
from case import RETURNS_ARRIVE, Case
from compare import Comparison, Failure
from generator.kernel import generate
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


def suited(cases: list[Case], build: Build) -> list[Case]:
    return [c for c in cases if build.lets_returns_arrive() or RETURNS_ARRIVE not in c.source]


def run_seeds(args: argparse.Namespace) -> int:
    """Gives each batch of seeds to one build. With no --build, they take turns by weight."""
    turns = args.builds or [
        build
        for _, _, build in sorted(
            ((turn + 0.5) / build.weight, name, build)
            for name, build in BUILDS.items()
            for turn in range(build.weight)
        )
    ]
    end, failed = args.first + args.count, 0
    counts: Counter[str] = Counter()
    for start in range(args.first, end, args.batch):
        build = turns[start // args.batch % len(turns)]
        cases = [generate(seed).case() for seed in range(start, min(start + args.batch, end))]
        cases = [replace(c, launches=c.launches[: build.launch_count()]) for c in cases]
        cases = suited(cases, build)
        for failure in Comparison(args.weft, build).failures(cases):
            report(failure, build)
            failed += 1
        counts[build.name] += len(cases)
    print(", ".join(f"{name}: {count}" for name, count in sorted(counts.items())))
    print(f"{counts.total()} kernels, {failed} failed")
    return failed


def replay(args: argparse.Namespace) -> int:
    cases, failed = [Case.read(path) for path in args.files], 0
    for build in args.builds or BUILDS.values():
        for failure in Comparison(args.weft, build).failures(suited(cases, build)):
            report(failure, build)
            failed += 1
    print(f"{len(cases)} kernels, {failed} failed")
    return failed


def reduce_seed(args: argparse.Namespace) -> int:
    kernel, build = generate(args.seed), (args.builds or [BUILDS["jit"]])[0]
    kernel.launches = kernel.launches[: build.launch_count()]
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
    print(indent(generate(args.seed).case()))
    return 0


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> int:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("--weft", type=Path, default=Path("build"), help="Weft's build folder")
    common.add_argument(
        "--build",
        action="append",
        default=[],
        choices=BUILDS,
        metavar="NAME",
        help=f"how to compile, repeatable: {', '.join(BUILDS)}",
    )
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)

    command = commands.add_parser("run", parents=[common], help="test a range of seeds")
    command.add_argument("--first", type=int, default=0, help="the first seed")
    command.add_argument("--count", type=positive, default=1000)
    command.add_argument("--batch", type=positive, default=50, help="kernels per program")
    command.set_defaults(action=run_seeds)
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
    args.builds = [BUILDS[name] for name in args.build]
    args.weft = args.weft.resolve()
    try:
        return int(args.action(args) > 0)
    except (OSError, ValueError) as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    sys.exit(main())
