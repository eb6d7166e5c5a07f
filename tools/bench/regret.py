"""Asks `weft explain` which of a case's candidate plans is the fastest."""

from __future__ import annotations

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from case import Local
from cases import make_case

SCALARS = {"i1": "char", "i2": "short", "i4": "int", "i8": "long", "f4": "float", "f8": "double"}
SCALARS |= {f"u{key[1]}": f"u{name}" for key, name in SCALARS.items() if key[0] == "i"}


def parameter_names(source: str, kernel: str) -> list[str]:
    parameters = re.split(rf"void\s+{kernel}\s*\(", source)[1].split(")")[0]
    return [re.findall(r"\w+", parameter)[-1] for parameter in parameters.split(",")]


def spell(name: str, value: object, folder: Path) -> str:
    """An argument as `weft run` takes it."""
    if isinstance(value, Local):
        return f"{name}=local:{value.size}"
    if not isinstance(value, np.ndarray):
        return f"{name}={value}"
    file = folder / f"{name}.npy"
    np.save(file, value)
    return f"{name}={file}:{SCALARS[value.dtype.str[1:]]}"


def find_fastest_plan(build: Path, name: str, scale: int) -> str:
    case, source = make_case(name, scale, "cl")
    with tempfile.TemporaryDirectory() as text:
        folder = Path(text)
        (folder / "k.cl").write_text(source)
        command = [str(build / "bin/weft"), "explain", str(folder / "k.cl"), "--candidates"]
        command += ["--json", "--kernel", case.kernel]
        for option, size in (("--global", case.size), ("--local", case.local)):
            command += [option, ",".join(map(str, size))] if size else []
        names = parameter_names(source, case.kernel)
        command += [spell(name, value, folder) for name, value in zip(names, case.args)]
        environment = os.environ | {"XDG_CACHE_HOME": text, "WEFT_TUNE": "1"}
        answer = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True)
    candidates = json.loads(answer.stdout)["kernels"][0]["candidates"]
    return next(candidate["plan"] for candidate in candidates if candidate["in_use"])
