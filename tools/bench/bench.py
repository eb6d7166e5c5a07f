#!/usr/bin/python3 -B
"""Times the same kernels in several ways, in turns, and checks every result against numpy.

The last column is the best of the other times over the first: above 1, the first is ahead.
"""

from __future__ import annotations

import argparse
import os
import re
import sys
from pathlib import Path

from cases import SPECIAL, SUITE_OF, SUITES
from chart import draw
from experiments import EXPERIMENTS, Settings
from table import Table, load_table

BUILD = os.environ.get("WEFT_BUILD", Path(__file__).resolve().parents[2] / "build")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(str(error))


def earlier_result(text: str) -> Table:
    try:
        return load_table(Path(text))
    except (OSError, ValueError) as error:
        raise argparse.ArgumentTypeError(f"{text}: {error}")


def new_file(text: str) -> Path:
    """Fails before the measurements, not after them."""
    if not os.access(Path(text).parent, os.W_OK) or Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"cannot write {text}")
    return Path(text)


def make_parser() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:14}{run.__doc__}" for name, run in EXPERIMENTS.items())
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog=f"experiments:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add(
        "experiment",
        nargs="?",
        default="peers",
        choices=EXPERIMENTS,
        metavar="EXPERIMENT",
        help="default: peers",
    )
    add("--only", type=pattern, default="", metavar="REGEX", help="run the cases whose names match")
    add("--suite", choices=SUITES, help="run one suite, not all")
    add("--list", action="store_true", help="print the cases' names and stop")
    add(
        "--platforms",
        default="weft,intel,pocl",
        help="names, or folders of .icd files (default: %(default)s)",
    )
    add("--device", default="cpu", choices=["cpu", "gpu"])
    add("--warm", type=float, default=0, help="seconds to run each case before it is timed")
    add("--scale", type=positive, default=1, help="1 for two cores, 2 for 16, 6 for a large GPU")
    add(
        "--threads",
        type=positive,
        default=len(os.sched_getaffinity(0)),
        help="for `threads` (default: all)",
    )
    add("--build", type=Path, default=BUILD, help="a built or installed Weft")
    add(
        "--reuse",
        type=earlier_result,
        metavar="JSON",
        help="take all columns but the first from an earlier run",
    )
    for form in ("json", "markdown", "svg"):
        add(f"--{form}", type=new_file, metavar="FILE", help="also write the result in this form")
    return parser


def main() -> int:
    parser = make_parser()
    args = parser.parse_args()
    chains = dict.fromkeys(SPECIAL["chains"], "chains")
    cases = [
        name
        for name, suite in (chains if args.experiment.startswith("pipeline") else SUITE_OF).items()
        if args.only.search(name) and args.suite in (None, suite)
    ]
    if not cases:
        parser.error(f"no case matches {args.only.pattern}")
    if args.list:
        print(*cases, sep="\n")
        return 0
    platforms = args.platforms.split(",")
    settings = Settings(
        args.build.resolve(),
        cases,
        platforms,
        args.device,
        args.scale,
        args.threads,
        args.warm,
        args.reuse,
    )
    table = EXPERIMENTS[args.experiment](settings)
    print("", *table.summary(), sep="\n")
    for path, render in (
        (args.json, Table.json),
        (args.markdown, Table.markdown),
        (args.svg, draw),
    ):
        if path:
            path.write_text(render(table))
    return int(table.failed)


if __name__ == "__main__":
    sys.exit(main())
