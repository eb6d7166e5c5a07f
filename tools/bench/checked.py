#!/usr/bin/python3
"""Times checked mode against Oclgrind on the basic suite, with one thread each.

Oclgrind interprets, so both run only the first groups of each case's range: enough to take it a
tenth of a second. Times are processor time per launch, without compilation.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import time
from dataclasses import replace
from math import gcd, prod
from pathlib import Path
from statistics import geometric_mean

from case import Case
from cases import SUITES, make_case
from opencl import OpenCLDevice
from platforms import find_vendors

ENOUGH_SECONDS = 0.1


def first_groups(case: Case, count: int) -> Case:
    local = case.local or [gcd(case.size[0], 64)] + [1] * (len(case.size) - 1)
    size = []
    for whole, each in zip(case.size, local):
        size.append(min(whole, each * count))
        count = max(1, count * each // whole)
    return replace(case, size=size, local=local)


def time_launch(device: OpenCLDevice, case: Case, source: str, times: int) -> float:
    device.build(case, source)
    if times > 1:
        device.launch()
    start = time.process_time()
    device.launch(times)
    return (time.process_time() - start) / times


def serve(groups: dict[str, int]) -> None:
    """Prints each case's groups and time. Where there are 0 groups, it chooses how many."""
    device, results = OpenCLDevice("cpu", ""), {}
    for name, count in groups.items():
        case, source = make_case(name, 1, "cl")
        device.upload(case)
        seconds = time_launch(device, first_groups(case, count), source, 5) if count else 0
        if not count:
            count = 1
            while True:
                part = first_groups(case, count)
                seconds = time_launch(device, part, source, 1)
                if seconds >= ENOUGH_SECONDS or prod(part.size) == prod(case.size):
                    break
                count *= 4
        results[name] = count, seconds
    print(json.dumps(results))


def ask(vendors: Path, settings: dict[str, str], groups: dict[str, int]) -> dict[str, list]:
    command = [sys.executable, __file__, "--serve", json.dumps(groups)]
    environment = {**os.environ, **settings, "OCL_ICD_VENDORS": f"{vendors}/"}
    return json.loads(subprocess.check_output(command, env=environment))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(SUITES["basic"]))
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--races", action="store_true", help="have Oclgrind look for races too")
    parser.add_argument("--serve", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.serve:
        return serve(json.loads(args.serve))

    settings = {"OCLGRIND_NUM_THREADS": "1", "OCLGRIND_DATA_RACES": f"{args.races:d}"}
    theirs = ask(find_vendors("oclgrind", args.build), settings, dict.fromkeys(args.cases, 0))
    groups = {name: count for name, (count, _) in theirs.items()}
    ours = ask(find_vendors("weft", args.build), {"WEFT_CHECK": "1", "WEFT_THREADS": "1"}, groups)

    print(f"{'ms':24}{'groups':>8}{'Oclgrind':>10}{'Weft':>10}{'ratio':>8}")
    ratios = {name: theirs[name][1] / ours[name][1] for name in args.cases}
    for name, ratio in ratios.items():
        (count, slow), fast = theirs[name], ours[name][1]
        print(f"{name:24}{count:8}{slow * 1e3:10.1f}{fast * 1e3:10.3f}{ratio:8.0f}")
    print(f"geometric mean {geometric_mean(ratios.values()):.0f}, least {min(ratios.values()):.0f}")


if __name__ == "__main__":
    main()
