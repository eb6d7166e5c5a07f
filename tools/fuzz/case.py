"""A kernel with its launches, and their form in a file."""

import re
from dataclasses import dataclass
from pathlib import Path

Size3 = tuple[int, int, int]

# Kernels that rely on CUDA's rule, that a returned item counts as having reached every barrier.
RETURNS_ARRIVE = "// Items may return while others wait at a barrier.\n"
# Kernels that rely on the CPU's promise, that a group's other items run while one waits.
WAITS = "// Items wait for a message from another.\n"
# Kernels that rely on a write outside an image to do nothing.
MAY_OVERHANG = "// The pixel may lie outside the image.\n"
LARGE_FRAMES = "// Helpers have large private variables.\n"


def triple(values: list[int], unused: int) -> Size3:
    x, y, z, *_ = [*values, unused, unused]
    return x, y, z


@dataclass(frozen=True)
class Launch:
    dims: int
    size: Size3
    local: Size3
    offset: Size3
    n: int
    m: int
    # Whether the parameters `a` and `same` are one buffer.
    aliased: bool

    def __str__(self) -> str:
        size, local, offset = (
            ",".join(map(str, values[: self.dims]))
            for values in (self.size, self.local, self.offset)
        )
        scalars = f"n={self.n} m={self.m} aliased={self.aliased:d}"
        return f"global={size} local={local} offset={offset} {scalars}"

    @staticmethod
    def parse(text: str) -> "Launch":
        fields = dict(word.split("=") for word in text.split())

        def sizes(key: str, unused: int) -> Size3:
            return triple([int(number) for number in fields[key].split(",")], unused)

        return Launch(
            fields["global"].count(",") + 1,
            sizes("global", 1),
            sizes("local", 1),
            sizes("offset", 0),
            int(fields["n"]),
            int(fields["m"]),
            fields["aliased"] == "1",
        )


@dataclass(frozen=True)
class Case:
    name: str
    # One kernel and its helpers, which may use what the preludes declare.
    source: str
    launches: tuple[Launch, ...]

    @property
    def is_cuda(self) -> bool:
        return "__global__" in self.source

    def __str__(self) -> str:
        return "".join(f"// launch: {launch}\n" for launch in self.launches) + self.source

    @staticmethod
    def read(path: Path) -> "Case":
        text = path.read_text()
        name = re.search(r"(?:kernel|__global__) void (\w+)", text)
        launch_line = re.compile(r"^// launch: (.*)\n", re.M)
        launches = tuple(map(Launch.parse, launch_line.findall(text)))
        if not name or not launches:
            raise ValueError(f"{path} needs a kernel and a '// launch:' line")
        return Case(name[1], launch_line.sub("", text), launches)
