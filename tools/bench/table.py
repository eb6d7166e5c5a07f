"""The result of an experiment, and its forms as text, Markdown and JSON."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import geometric_mean
from typing import Optional, Sequence

from cases import SUITE_OF, SUITES

# One time in seconds for each column. None is a failure.
Times = Sequence[Optional[float]]
FORMAT_VERSION = 1


def ratio(times: Times) -> float:
    """The best of the other times over the first. A failure gives 0, so that it is never a win."""
    known = [time for time in times if time]
    return min(known[1:] or known) / known[0] if len(known) == len(times) else 0


def cells(times: Times) -> list[str]:
    return [f"{time * 1e3:.4g}" if time else "FAILED" for time in times] + [f"{ratio(times):.2f}"]


def text_row(name: str, values: Sequence[str]) -> str:
    return f"{name:26}" + "".join(f"{value[-13:]:>14}" for value in values)


@dataclass
class Table:
    title: str
    machine: str
    scale: int
    columns: list[str]
    cases: dict[str, Times] = field(default_factory=dict)
    # Rows that do not count towards the mean.
    overheads: dict[str, Times] = field(default_factory=dict)

    def print_header(self) -> None:
        print(f"{self.title}\n{self.machine}\n")
        print(text_row("ms", [*self.columns, "ratio"]), flush=True)

    def add(self, name: str, times: Times, overhead: bool = False) -> None:
        (self.overheads if overhead else self.cases)[name] = times
        print(text_row(name, cells(times)), flush=True)

    @property
    def failed(self) -> bool:
        return not all(map(ratio, (self.cases | self.overheads).values()))

    def summary(self) -> list[str]:
        """The geometric mean and the worst case of each suite."""
        lines = []
        for suite in SUITES:
            ratios = {
                name: ratio(row) for name, row in self.cases.items() if SUITE_OF.get(name) == suite
            }
            if ratios:
                worst = min(ratios, key=ratios.__getitem__)
                mean = geometric_mean(ratios.values()) if ratios[worst] else 0
                lines.append(
                    f"{suite}, {len(ratios)} cases: geometric mean {mean:.2f},"
                    f" worst {ratios[worst]:.2f} ({worst})"
                )
        return lines

    def markdown(self) -> str:
        rows = [["Case", *(f"{column} (ms)" for column in self.columns), "Ratio"]]
        rows.append(["---"] + ["---:"] * (len(self.columns) + 1))
        rows += [[f"`{name}`", *cells(times)] for name, times in self.cases.items()]
        rows += [[name, *cells(times)] for name, times in self.overheads.items()]
        lines = [f"{self.title}, on {self.machine}.", ""]
        lines += [f"| {' | '.join(row)} |" for row in rows]
        return "\n".join([*lines, "", *(f"- {line}" for line in self.summary()), ""])

    def json(self) -> str:
        return json.dumps({"version": FORMAT_VERSION} | asdict(self), indent=1) + "\n"


def load_table(path: Path) -> Table:
    fields = json.loads(path.read_text())
    if not isinstance(fields, dict) or fields.pop("version", None) != FORMAT_VERSION:
        raise ValueError(f"not a result of version {FORMAT_VERSION}")
    return Table(**fields)
