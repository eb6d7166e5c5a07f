"""Whole programs, and their compilation for the oracle by stock Clang."""

import hashlib
import shutil
from pathlib import Path

from builds import CLANG, link, run_tool
from case import Case
from generator.cuda import PTX_FORMS, translate

HERE = Path(__file__).resolve().parent
RUNNER = HERE / "runner"
# A kernel with undefined behaviour traps on the oracle, instead of being blamed on Weft.
CHECKS = "signed-integer-overflow,integer-divide-by-zero,array-bounds,float-cast-overflow"
OPTIONS = ["-O0", f"-fsanitize={CHECKS}", "-fsanitize-trap=all"]
COMPILERS = {
    ".cl": [*CLANG, *OPTIONS, "-cl-no-stdinc", "-include", str(RUNNER / "builtins.h")],
    ".cu": [
        *["clang-22", "-x", "c++", "-w", "-fPIC", "-fno-exceptions", "-Wno-c++11-narrowing"],
        *[*OPTIONS, "-fsanitize=shift-exponent", "-include", str(RUNNER / "cuda_builtins.h")],
    ],
}


def write_program(cases: list[Case], folder: Path) -> Path:
    """The cases are all in one language."""
    source, prelude = folder / "kernels.cl", (HERE / "prelude.h").read_text()
    if cases[0].is_cuda:
        source = source.with_suffix(".cu")
        prelude = (HERE / "prelude.cuh").read_text() + PTX_FORMS + translate(prelude)
    source.write_text(prelude + "".join(case.source for case in cases))
    return source


def compile_oracle(source: Path) -> Path:
    code = source.with_name("oracle.o")
    run_tool(*COMPILERS[source.suffix], "-c", source, "-o", code)
    return link(code)


def find_oracle(source: Path, kept: Path | None) -> Path:
    """Compiles the program, unless the folder `kept` has it. It has it afterwards."""
    if not kept:
        return compile_oracle(source)
    text = b"".join(path.read_bytes() for path in [source, *sorted(RUNNER.glob("*.h"))])
    library = kept.resolve() / f"{hashlib.sha256(text).hexdigest()}.so"
    if not library.exists():
        if not shutil.which(CLANG[0]):
            raise ValueError(f"{kept} was not prepared for these seeds, builds and batches")
        kept.mkdir(parents=True, exist_ok=True)
        shutil.move(compile_oracle(source), library)
    return library
