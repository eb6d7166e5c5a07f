#!/usr/bin/python3
"""Runs a few kernels with `weft run`, checks them against NumPy, and compares their speeds."""

import argparse
import os
import re
import struct
import subprocess
import sys
import tempfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

import numpy as np

HERE = Path(__file__).resolve().parent
MODES: dict[str, tuple[list[str], dict[str, str]]] = {
    "scalar": (["--width", "1"], {"WEFT_THREADS": "1"}),
    "SIMD": ([], {"WEFT_THREADS": "1"}),
    "SIMD, all cores": ([], {}),
}


@dataclass
class Case:
    source: Path
    kernel: str
    sizes: tuple[str, str]
    # The first is the result.
    arguments: dict[str, np.ndarray | str]
    accepts: Callable[[np.ndarray], bool]


def mandelbrot(width: int = 1024, height: int = 768, limit: int = 256) -> Case:
    y, x = np.mgrid[0:height:4, 0:width:4]
    c = (-2.25 + 3 * x / width) + 1j * (-1.125 + 2.25 * y / height)
    z, expected = np.zeros_like(c), np.zeros(c.shape, np.int32)
    for _ in range(limit):
        inside = abs(z) <= 2
        z[inside] = z[inside] ** 2 + c[inside]
        expected += inside
    # At the set's edge, single and double precision part ways.
    return Case(HERE / "demo.cl", "mandelbrot", (f"{width},{height}", "64,1"),
                {"steps": f"zeros:{height}x{width}", "limit": str(limit)},
                lambda steps: np.mean(steps[::4, ::4] == expected) > 0.995)


def gravity(count: int = 4096) -> Case:
    bodies = np.random.default_rng(1).random((count, 4), np.float32)
    to = bodies[None, :, :3] - bodies[::16, None, :3].astype(np.float64)
    expected = (to * (bodies[:, 3] * ((to**2).sum(2) + 0.01) ** -1.5)[..., None]).sum(1)
    return Case(HERE / "demo.cl", "gravity", (str(count), "128"),
                {"force": f"zeros:{count}", "bodies": bodies, "tile": f"local:{128 * 16}"},
                lambda force: np.allclose(force[::16, :3], expected, rtol=1e-3, atol=0.1))


def matrix_product(n: int = 512) -> Case:
    a, b = np.random.default_rng(2).random((2, n, n), np.float32)
    source = HERE.parent / "matrix_product/matrix_product.cl"
    return Case(source, "matrix_product", (f"{n},{n}", "16,16"),
                {"c": f"zeros:{n}x{n}", "a": a, "b": b, "n": str(n)},
                lambda c: np.allclose(c, a @ b, rtol=1e-4))


def run(weft: str, case: Case, mode: str, folder: Path) -> tuple[float, np.ndarray]:
    """Returns a launch's milliseconds and its result."""
    options, environment = MODES[mode]
    command = [weft, "run", str(case.source), "--kernel", case.kernel, "--time", *options,
               "--global", case.sizes[0], "--local", case.sizes[1],
               "--save", f"{next(iter(case.arguments))}={folder}/result.npy"]
    for name, value in case.arguments.items():
        if isinstance(value, np.ndarray):
            np.save(folder / name, value)
            value = f"{folder}/{name}.npy"
        command.append(f"{name}={value}")
    done = subprocess.run(command, env=os.environ | environment, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(f"{case.kernel} failed")
    return float(re.findall(r"([\d.]+) ms fastest", done.stdout)[0]), np.load(folder / "result.npy")


def write_picture(path: Path, steps: np.ndarray) -> None:
    def chunk(kind: bytes, data: bytes) -> bytes:
        check = zlib.crc32(kind + data)
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", check)

    shade = np.sqrt(steps / steps.max())[..., None]
    pixels = (255 * np.sin(np.pi * shade ** np.array([1.1, 0.8, 0.45])) ** 2).astype(np.uint8)
    height, width = steps.shape
    rows = b"".join(b"\0" + row.tobytes() for row in pixels)
    path.write_bytes(b"\x89PNG\r\n\x1a\n"
                     + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
                     + chunk(b"IDAT", zlib.compress(rows))
                     + chunk(b"IEND", b""))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weft", default="weft", help="the weft command")
    parser.add_argument("--picture", type=Path, default=Path("mandelbrot.png"))
    args = parser.parse_args()

    subprocess.run([args.weft, "devices"], check=True)
    print(f"\n{'':16}" + "".join(f"{mode:>22}" for mode in MODES))
    with tempfile.TemporaryDirectory() as folder:
        for case in (mandelbrot(), matrix_product(), gravity()):
            cells, times = [], []
            for mode in MODES:
                milliseconds, result = run(args.weft, case, mode, Path(folder))
                if not case.accepts(result):
                    sys.exit(f"{case.kernel} ({mode}) gave a wrong result")
                times.append(milliseconds)
                cells.append(f"{milliseconds:.2f} ms {times[0] / milliseconds:6.1f}x")
            print(f"{case.kernel:16}" + "".join(f"{cell:>22}" for cell in cells), flush=True)
            if case.kernel == "mandelbrot":
                write_picture(args.picture, result)
    print(f"\nEvery result agrees with NumPy. The picture is {args.picture}.")


if __name__ == "__main__":
    main()
