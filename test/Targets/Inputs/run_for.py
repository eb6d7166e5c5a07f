"""Usage: run_for.py {aarch64 | an x86 CPU} FOLDER KERNEL.cl..."""

import re
import subprocess
import sys
import zlib
from pathlib import Path

HERE = Path(__file__).parent
TRIPLE = "aarch64-linux-gnu"
ALL_FACTS = 31


def arguments(launch):
    def triple(key, unused):
        return [*launch.get(key, unused).split(","), unused, unused][:3]

    dims = str(launch["global"].count(",") + 1)
    sizes = triple("global", "1") + triple("local", "1") + triple("offset", "0")
    return [dims, *sizes, launch.get("n", "0"), launch.get("scratch", "0")]


class Emulated:
    options = ["--triple", TRIPLE]
    compiler = ["clang", f"--target={TRIPLE}", "-ffreestanding"]
    sources = ["host.c", "aarch64-libc.c"]
    linker = ["ld.lld"]
    runner = ["qemu-aarch64"]


class Native:
    compiler = ["clang"]
    sources = ["host.c"]
    linker = ["clang", "-lm"]
    runner = []

    def __init__(self, cpu):
        self.options = ["--cpu", cpu]


def failures(target, path, host, folder):
    source = path.read_text()
    options = " ".join(re.findall(r"^// options: (.*)", source, re.M)).split()
    code, program = folder / "kernel.o", folder / "program"
    subprocess.run(["weft", "compile", *target.options, *options, path, "-o", code], check=True)
    subprocess.run([*target.linker, *host, code, "-o", program], check=True)

    lines = re.findall(r"^// launch: (.*)", source, re.M)
    assert lines, f"{path} has no launch"
    for line in lines:
        launch = dict(word.split("=") for word in line.split())
        # With the facts the kernel takes its fast path, and without them its fallback.
        for facts in (ALL_FACTS, 0):
            command = [*target.runner, program, *arguments(launch), str(facts)]
            done = subprocess.run(command, stdout=subprocess.PIPE)
            if done.returncode or zlib.crc32(done.stdout) != int(launch["crc"], 16):
                yield f"{path.name}: {line}, facts {facts}: wrong, exit status {done.returncode}"


def main(name, folder, *files):
    target, folder = Emulated() if name == "aarch64" else Native(name), Path(folder)
    folder.mkdir(exist_ok=True)
    sources = [HERE / source for source in target.sources]
    include = f"-I{HERE.parents[2]}/include"
    subprocess.run([*target.compiler, "-O2", include, "-c", *sources], cwd=folder, check=True)
    host = [folder / f"{source.stem}.o" for source in sources]
    found = [failure for file in files for failure in failures(target, Path(file), host, folder)]
    return "\n".join(found) or None


sys.exit(main(*sys.argv[1:]))
