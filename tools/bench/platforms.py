"""Finds OpenCL platforms, and installs the peers that Weft is measured against."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path

PEERS = Path(os.environ.get("WEFT_PEERS", Path.home() / ".cache/weft-peers"))
CONDA_PACKAGES = {"intel": "intel-opencl-rt=2026.2.0", "pocl": "pocl-cpu=7.1"}
SYSTEM_LIBRARIES = {
    "nvidia": "libnvidia-opencl.so.1",
    "oclgrind": "/usr/lib/oclgrind/liboclgrind-rt-icd.so",
}
VENDORS = "etc/OpenCL/vendors"


def install(name: str) -> None:
    prefix = PEERS / name
    if name in SYSTEM_LIBRARIES:
        (prefix / VENDORS).mkdir(parents=True)
        (prefix / VENDORS / f"{name}.icd").write_text(SYSTEM_LIBRARIES[name] + "\n")
    elif name in CONDA_PACKAGES:
        conda = next(filter(shutil.which, ["micromamba", "mamba", "conda"]), None)
        if not conda:
            sys.exit(f"{name}: installing it needs micromamba, mamba or conda on PATH")
        package = CONDA_PACKAGES[name]
        print(f"Installing {package} from conda-forge into {prefix}", file=sys.stderr)
        if subprocess.call(
            [conda, "create", "-y", "-q", "-p", prefix, "-c", "conda-forge", package]
        ):
            sys.exit(f"{name}: {conda} failed")


def find_vendors(name: str, build: Path) -> Path:
    """The folder under which the loader sees only this platform: `weft`, a peer, or a folder."""
    if name == "weft":
        vendors = build / VENDORS
    elif "/" in name:
        vendors = Path(name)
    else:
        vendors = PEERS / name / VENDORS
        if not vendors.exists():
            install(name)
    if not any(vendors.glob("*.icd")):
        sys.exit(f"{name}: no .icd file in {vendors}")
    return vendors.resolve()
