"""Usage: emulate.py FOLDER KERNEL.cl..."""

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


def failures(path, folder):
    source = path.read_text()
    options = " ".join(re.findall(r"^// options: (.*)", source, re.M)).split()
    code, program = folder / "kernel.o", folder / "program"
    subprocess.run(["weft", "compile", "--triple", TRIPLE, *options, path, "-o", code], check=True)
    subprocess.run(["ld.lld", folder / "host.o", code, "-o", program], check=True)

    lines = re.findall(r"^// launch: (.*)", source, re.M)
    assert lines, f"{path} has no launch"
    for line in lines:
        launch = dict(word.split("=") for word in line.split())
        # With the facts the kernel takes its fast path, and without them its fallback.
        for facts in (ALL_FACTS, 0):
            command = ["qemu-aarch64", program, *arguments(launch), str(facts)]
            done = subprocess.run(command, stdout=subprocess.PIPE)
            if done.returncode or zlib.crc32(done.stdout) != int(launch["crc"], 16):
                yield f"{path.name}: {line}, facts {facts}: wrong, exit status {done.returncode}"


def main(folder, *files):
    folder = Path(folder)
    folder.mkdir(exist_ok=True)
    host = ["-O2", "-ffreestanding", f"-I{HERE.parents[2]}/include", HERE / "host.c"]
    subprocess.run(
        ["clang", f"--target={TRIPLE}", "-c", *host, "-o", folder / "host.o"], check=True
    )
    found = [failure for name in files for failure in failures(Path(name), folder)]
    return "\n".join(found) or None


sys.exit(main(*sys.argv[1:]))
