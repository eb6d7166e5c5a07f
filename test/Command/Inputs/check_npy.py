"""Passes .npy files through `weft run`, which must keep their values or say why not."""

import io
import subprocess
from pathlib import Path

import numpy as np

Path("keep.cl").write_text("""
kernel void any_type(global void *data) {}
kernel void floats(global float *data) {}
kernel void triples(global float3 *data) {}
""")


def encode(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version)
    return stream.getvalue()


def run(data, kernel):
    Path("in.npy").write_bytes(data)
    command = f"weft run keep.cl --kernel {kernel} --global 1 data=in.npy --save data=out.npy"
    return subprocess.run(command.split(), stderr=subprocess.PIPE, text=True)


def keeps(data, expected, kernel="any_type"):
    assert run(data, kernel).returncode == 0
    result = np.load("out.npy")
    assert result.dtype == expected.dtype.newbyteorder("="), (result.dtype, expected.dtype)
    assert result.shape == expected.shape and (result == expected).all(), (result, expected)


def refuses(data, cause, kernel="any_type"):
    done = run(data, kernel)
    assert done.returncode == 1 and cause in done.stderr, (cause, done)


cube = np.arange(24).reshape(2, 3, 4) * 5 + 1
floats = cube.astype("<f4")
for code in "i1 u1 >i2 <u2 >i4 <u4 <i8 >u8 >f2 >f4 >f8".split():
    keeps(encode(np.asfortranarray(cube.astype(code))), cube.astype(code))
for version in (1, 2, 3):
    keeps(encode(floats, (version, 0)), floats, "floats")
keeps(encode(np.array(7, "f4")), np.array(7, "f4"))
keeps(encode(np.zeros((0, 3), "f4")), np.zeros((0, 3), "f4"))
keeps(encode(cube > 50), cube > 50)
waves = cube - 2j * cube
keeps(encode(np.asfortranarray(waves.astype(">c8"))), waves.astype("c8"), "floats")
keeps(encode(waves), waves)
keeps(encode(np.array(1j)), np.array(1j))
keeps(encode(floats).replace(b"(2, 3, 4), }", b"(2L,3L,4L,)}"), floats)

refuses(encode(cube.astype("f8")), "holds double, not float", "floats")
refuses(encode(np.zeros((4, 3), "f4")), "whole vectors of 4", "triples")
refuses(encode(np.zeros(2, "i4,f4")), "structured array")
refuses(encode(np.array(["text"])), "its type, '<U4'")
refuses(encode(np.array([None])), "its type, '|O'")
refuses(encode(floats)[:-1], "needs 96 bytes of data, but it has 95")
refuses(encode(floats)[:20], "ends within its header")
refuses(encode(floats).replace(b"\1\0", b"\4\0", 1), "version, 4.0")
refuses(encode(floats).replace(b"shape", b"shope"), "header is malformed")
refuses(b"PK\3\4", ".npz")
refuses(b"", "not a .npy file")
