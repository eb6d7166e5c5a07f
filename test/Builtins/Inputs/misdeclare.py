"""Builds modules of IR that each call one builtin, with random types. None may crash.

usage: misdeclare.py SOURCE_ROOT COMPILER_LIBRARY FIRST_SEED COUNT

After a crash, last.ll has the module.
"""

import ctypes
import random
import re
import sys
from collections import Counter
from pathlib import Path

# By the code in a mangled name.
TYPES = {
    "c": "i8",
    "t": "i16",
    "i": "i32",
    "j": "i32",
    "m": "i64",
    "Dh": "half",
    "f": "float",
    "d": "double",
    "Dv2_i": "<2 x i32>",
    "Dv3_h": "<3 x i8>",
    "Dv4_j": "<4 x i32>",
    "Dv2_f": "<2 x float>",
    "Dv4_f": "<4 x float>",
    "Dv4_Dh": "<4 x half>",
    "Dv8_d": "<8 x double>",
    "12memory_order": "i32",
    "9ocl_event": "ptr",
    "11ocl_sampler": "ptr",
    "14ocl_image2d_ro": "ptr",
    "1S": "{i32, i8}",
}
OTHER_TYPES = ["i1", "i128", "fp128", "ptr", "ptr addrspace(3)", "<2 x ptr>", "[2 x float]"]
TRIPLES = ["spir64", "nvptx64-nvidia-cuda", "x86_64-linux-gnu"]
# What may stand for the `*` in the name of a family.
SUFFIXES = ["", "add", "max", "_explicit", "add_explicit", "f", "ui", "4", "_half", "a_half3_rtz"]
SUFFIXES += ["int4_sat", "float_rtp", "half", "width", "dim", "sin", "powr", "logical_or"]


def find(root: Path, pattern: str, *files: str) -> list[str]:
    texts = [path.read_text() for glob in files for path in sorted(root.glob(f"lib/{glob}"))]
    found = re.findall(pattern, "".join(texts))
    assert found, pattern
    return found


def find_names(root: Path) -> tuple[list[str], list[str]]:
    """The rows of the library's tables, as `name", "letters`, and names that are not overloaded."""
    overloaded = find(root, r'\{"([a-z][\w*]+",\s+"[\w|?]*)",\s+emit', "Builtins/*.cpp")
    exported = find(root, r"(?:UNARY|BINARY|EXPORT)\(([a-z]\w+)", "Builtins/Library/*.cpp")
    overloaded += [f'{name}", "f|??' for name in exported]
    plain = find(root, r'"(_[Z_]\w+|v?printf)"', "Normalize/OpenCL/*.cpp", "Normalize/Printf.cpp")
    plain += ["__weft_scope_gl", "llvm.nvvm.isspacep.x", "llvm.nvvm.atomic.x", "llvm.sin"]
    math = find(root, r'"([a-z]\w+)"', "Normalize/MathCalls.cpp")
    math += ["float_as_int", "float2int_rz", "ull2double_rn", "fast_sin"]
    return overloaded, 4 * plain + [f"__nv_{name}{end}" for name in math for end in ("", "f")]


def make_code(letter: str, few: list[str]) -> str:
    """Mostly a parameter that suits its letter in lib/Builtins/Builtin.h."""
    if letter == "?" or random.random() < 0.1:
        return random.choice(["", "P"]) + random.choice(few + ["i"])
    if letter in "apr":
        return "P" + random.choice(few)
    if letter == "o":
        return random.choice(["9ocl_event", "14ocl_image2d_ro"])
    return random.choice(["i", "m", "c"]) if letter in "ne" else few[letter == "v"]


def make_module(overloaded: list[str], plain: list[str]) -> str:
    # Few types at a time, so that they often agree.
    few = random.sample(list(TYPES), 2)
    name, _, letters = random.choice(overloaded).split('"')
    letters = letters.replace("|", "")[: random.randint(len(letters.split("|")[0]), len(letters))]
    codes = [make_code(letter, few) for letter in letters]
    params = ["ptr" if code[0] == "P" else TYPES[code] for code in codes]
    other = random.choice(OTHER_TYPES)
    result = random.choice(["void", "i32", TYPES[few[0]], *params[:1] * 3, other])
    if params and random.random() < 0.3:
        params[random.randrange(len(params))] = random.choice([*TYPES.values(), *OTHER_TYPES])
    if random.random() < 0.3:
        name = random.choice(plain)
    else:
        name = name.replace("*", random.choice(SUFFIXES))
        name = f"_Z{len(name)}{name}{''.join(codes) or 'v'}"

    triple = random.choice(TRIPLES)
    loads = "".join(f"  %a{n} = load volatile {type}, ptr %p\n" for n, type in enumerate(params))
    call = f"call {result} @{name}({', '.join(f'{t} %a{n}' for n, t in enumerate(params))})"
    if result != "void":
        call = f"%r = {call}\n  store {result} %r, ptr %p"
    return f"""target triple = "{triple}"
declare {result} @{name}({", ".join(params)})
define {"ptx" if "ptx" in triple else "spir"}_kernel void @k(ptr %p) {{
{loads}  {call}
  ret void
}}"""


def main() -> None:
    root, library, first, count = sys.argv[1:]
    weft = ctypes.CDLL(library)
    weft.weft_program_load_ir.restype = ctypes.c_void_p
    weft.weft_program_log.restype = ctypes.c_char_p
    names, outcomes = find_names(Path(root)), Counter[str]()
    for seed in range(int(first), int(first) + int(count)):
        random.seed(seed)
        text = make_module(*names).encode()
        Path("last.ll").write_bytes(text)
        program = ctypes.c_void_p(
            weft.weft_program_load_ir(text, ctypes.c_size_t(len(text)), None, 90 * (seed % 2))
        )
        log = weft.weft_program_log(program).decode()
        assert "internal error" not in log, f"{text.decode()}\n{log}"
        outcomes["wrong type" if "the type '" in log else "refused" if log else "built"] += 1
        weft.weft_program_release(program)
    for outcome in sorted(outcomes):
        print(f"{outcome}: {outcomes[outcome]}")


main()
