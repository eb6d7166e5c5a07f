"""Runs kernels of many statements, cases, loops and barriers, and compares them with numpy."""

import subprocess
import sys

import numpy as np

ITEMS, GROUP = 40, 20
scratch, options = sys.argv[1], sys.argv[2:]
u32 = np.uint32


def statements(h):
    lines, kept = [], []
    for j in range(1500):
        lines.append(f"h = (h ^ h >> {j % 13 + 1}) * {2 * j + 1}u; uint v{j} = h;")
        h = (h ^ h >> u32(j % 13 + 1)) * u32(2 * j + 1)
        kept.append(h)
    for j in range(0, 1500, 7):
        lines.append(f"h = h * 3 + v{j};")
        h = h * u32(3) + kept[j]
    return lines, h


def cases(h, count):
    """Every third case falls through, and some numbers have none."""
    lines, chosen, running = [f"switch (h % {2 * count}) {{"], h % u32(2 * count), h != h
    for j in range(count):
        lines.append(f"case {2 * j - j % 2}: h = h / {j + 2} + {j};" + ("break;" if j % 3 else ""))
        running |= chosen == 2 * j - j % 2
        h = np.where(running, h // u32(j + 2) + u32(j), h)
        running &= j % 3 == 0
    known = np.isin(chosen, [2 * j - j % 2 for j in range(count)])
    return lines + ["break; default: h = ~h; }"], np.where(known, h, ~h)


def loops(h):
    lines = []
    for j in range(700):
        lines.append(f"for (uint k = 0, n = h >> 30; k < n; k++) h = h * {2 * j + 5}u + k;")
        lines.append("h ^= h << 9;")
        trips = h >> u32(30)
        for k in range(3):
            h = np.where(k < trips, h * u32(2 * j + 5) + u32(k), h)
        h = h ^ h << u32(9)
    return lines, h


def barriers(h):
    lines = [f"local uint t[{GROUP}]; uint l = get_local_id(0);"]
    for j in range(150):
        lines.append(f"t[l] = h; barrier(1); h = h * 5 + t[(l + {j}) % {GROUP}]; barrier(1);")
        h = h * u32(5) + np.roll(h.reshape(-1, GROUP), -j, axis=1).ravel()
    return lines, h


start = np.arange(1, ITEMS + 1, dtype=u32) * u32(2654435761)
np.save(f"{scratch}.in.npy", start)
for name, (body, expected) in {
    "statements": statements(start),
    "100 cases": cases(start, 100),
    "1500 cases": cases(start, 1500),
    "loops": loops(start),
    "barriers": barriers(start),
}.items():
    source = "kernel void k(global uint *p) { uint h = p[get_global_id(0)];\n"
    source += "\n".join(body) + "\np[get_global_id(0)] = h; }"
    command = ["weft", "run", "-", "--global", str(ITEMS), "--local", str(GROUP), *options]
    command += [f"p={scratch}.in.npy", "--save", f"p={scratch}.npy"]
    subprocess.run(command, input=source, text=True, check=True)
    np.testing.assert_array_equal(np.load(f"{scratch}.npy"), expected, name)
