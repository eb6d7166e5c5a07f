"""Runs cases on the oracle and on one build, many to a program."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from builds import Build, CompileError
from case import Case, Launch
from oracle import find_oracle, write_program


@dataclass(frozen=True)
class Failure:
    case: Case
    launch: Launch
    # "mismatch", "crash", "hang" and "refused" are Weft's faults. "invalid" is the kernel's.
    kind: str
    detail: str


def request(case: Case, launch: Launch) -> str:
    numbers = [launch.dims, *launch.size, *launch.local, *launch.offset, launch.n, launch.m]
    return f"{case.name} {' '.join(map(str, numbers))} {launch.aliased:d}\n"


@dataclass(frozen=True)
class Comparison:
    # A build folder of Weft's.
    weft: Path
    build: Build
    # Where compiled oracles are kept, if they are.
    oracles: Path | None = None

    def failures(self, cases: list[Case], oracle: Path | None = None) -> list[Failure]:
        """The first failure of each case that has one. `oracle` has at least these cases."""
        if not cases:
            return []
        with tempfile.TemporaryDirectory(prefix="weft-fuzz-") as folder:
            source = write_program(cases, Path(folder))
            try:
                oracle = oracle or find_oracle(source, self.oracles)
                return list(self.run(cases, [str(oracle), *self.build.prepare(self.weft, source)]))
            except CompileError as error:
                if len(cases) == 1:
                    kind = "refused" if oracle else "invalid"
                    return [Failure(cases[0], cases[0].launches[0], kind, str(error))]
            half = len(cases) // 2
            return self.failures(cases[:half], oracle) + self.failures(cases[half:], oracle)

    def run(self, cases: list[Case], arguments: list[str]) -> Iterator[Failure]:
        pending = [(case, launch) for case in cases for launch in case.launches]
        while pending:
            done = subprocess.run(
                [self.weft / "test/bin" / self.build.runner, *arguments],
                input="".join(request(*job) for job in pending),
                env={**os.environ, "WEFT_CACHE_MB": "0", "WEFT_CPU": self.build.cpu},
                capture_output=True,
                text=True,
            )
            if not done.stdout:
                raise CompileError(
                    f"the runner exited with {done.returncode}: {done.stderr[:2000]}"
                )
            *verdicts, unfinished = done.stdout.split("\n")
            if len(verdicts) < len(pending):
                kind = "hang" if done.returncode == -signal.SIGPROF else "crash"
                detail = f"exit status {done.returncode} {done.stderr[-500:]!r}"
                verdicts.append(f"{kind if unfinished == '+' else 'invalid'}: {detail}")

            failed: set[str] = set()
            for (case, launch), verdict in zip(pending, verdicts):
                kind, _, detail = verdict.removeprefix("+").partition(": ")
                if kind != "ok" and case.name not in failed:
                    failed.add(case.name)
                    # Checked mode prints its reports, which name the kernel.
                    if kind == "refused" and f"'{case.name}'" in done.stderr:
                        detail += "\n" + done.stderr[:1000]
                    yield Failure(case, launch, kind, detail)
            pending = [job for job in pending[len(verdicts) :] if job[0].name not in failed]
