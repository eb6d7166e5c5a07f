"""Gives `weft compile` modules that it must refuse, and prints what it says of each."""

import struct
import subprocess
from collections import defaultdict

HEAD = """OpCapability Addresses
OpCapability Kernel
OpCapability Int64
{capabilities}
OpMemoryModel {model} OpenCL
OpEntryPoint Kernel %1 "{name}"
{decorations}
%2 = OpTypeVoid
%3 = OpTypeInt 32 0
%4 = OpTypeFloat 32
%5 = OpTypeBool
%6 = OpTypePointer CrossWorkgroup %3
%7 = OpTypeFunction %2 %6 %3
%8 = OpConstant %3 2
{types}
%1 = OpFunction %2 None %7
%10 = OpFunctionParameter %6
%11 = OpFunctionParameter %3
%12 = OpLabel
{code}
OpReturn
OpFunctionEnd
"""


def module(**parts: str) -> bytes:
    blank = defaultdict(str, model="Physical64", name="k")
    command = ["spirv-as", "--target-env", "spv1.4", "--preserve-numeric-ids", "-", "-o", "-"]
    text = HEAD.format_map(blank | parts).encode()
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, check=True).stdout


def compile_module(data: bytes) -> tuple[int, str]:
    with open("k.spv", "wb") as file:
        file.write(data)
    done = subprocess.run(["weft", "compile", "k.spv"], capture_output=True, text=True)
    return done.returncode, done.stderr.strip()


def chain(count: int, line: str) -> str:
    """Types from %101 on, each of which is made of the one before."""
    return "%100 = OpTypeStruct %3\n" + "\n".join(
        f"%{n + 1} = " + line.replace("@", f"%{n}") for n in range(100, 100 + count)
    )


def with_word(data: bytes, index: int, word: int) -> bytes:
    return data[: 4 * index] + struct.pack("<I", word) + data[4 * index + 4 :]


good = module(code="OpStore %10 %11")
words = len(good) // 4
swapped = struct.pack(f">{words}I", *struct.unpack(f"<{words}I", good))
assert compile_module(good) == compile_module(swapped) == (0, "")

for name, data in {
    "text": b"OpCapability Kernel",
    "header": good[:12],
    "version": with_word(good, 1, 0x20000),
    "bound": with_word(good, 3, 1 << 30),
    "within": good[:-12],
    "between": good[:-4],
    "before": good[: good.index(struct.pack("<I", 5 << 16 | 54))],
    "opcode": with_word(good, words - 5, 3 << 16 | 9999),
    "empty": with_word(good, words - 5, 62),
    "shader": module(capabilities="OpCapability Shader"),
    "pipes": module(capabilities="OpCapability Pipes"),
    "narrow": module(model="Physical32"),
    "name": module(name="k(); int j"),
    "types": module(code="%20 = OpFAdd %4 %11 %11"),
    "undefined": module(code="OpStore %10 %99"),
    "twice": module(code="%20 = OpIAdd %3 %11 %11\n%21 = OpBitcast %4 %20").replace(
        struct.pack("<3I", 4, 21, 20), struct.pack("<3I", 4, 20, 20)
    ),
    "label": module(code="OpBranch %30\n%31 = OpLabel"),
    "dominance": module(
        code="%20 = OpIEqual %5 %11 %8\nOpBranchConditional %20 %30 %31\n%30 = OpLabel\n"
        "%21 = OpIAdd %3 %11 %8\nOpBranch %31\n%31 = OpLabel\nOpStore %10 %21"
    ),
    "validator": module(code="%20 = OpBitcast %4 %11\nOpStore %10 %20"),
    "import": module(
        capabilities="OpCapability Linkage",
        decorations='OpDecorate %41 LinkageAttributes "_Z13get_global_idj" Import',
        types="%40 = OpTypeFunction %3\n%41 = OpFunction %3 None %40\nOpFunctionEnd",
        code="%20 = OpFunctionCall %3 %41",
    ),
    "recursion": module(code="%20 = OpFunctionCall %2 %1 %10 %11"),
    "deep": module(types=chain(300, "OpTypeStruct @")),
    "wide": module(types=chain(30, "OpTypeStruct @ @")),
    "large": module(types=chain(50, "OpTypeArray @ %8")),
    "address": module(
        types="%40 = OpTypeInt 64 0\n%41 = OpVariable %6 CrossWorkgroup",
        code="%100 = OpConvertPtrToU %40 %41\n"
        + "\n".join(f"%{n + 1} = OpIAdd %40 %{n} %{n}" for n in range(100, 160)),
    ),
    "value": module(types=chain(20, "OpTypeArray @ %8"), code="%20 = OpUndef %120"),
}.items():
    status, message = compile_module(data)
    assert status == 1, (name, status, message)
    print(f"{name}: {message}")
