"""The experiment on chains of commands, which has cases and a device of its own."""

from __future__ import annotations

from experiments import Settings, race
from platforms import find_vendors
from table import Table


def pipeline(settings: Settings) -> Table:
    """chains of launches as a plain queue runs them, against WEFT_PIPELINE=0"""
    weft = {"OCL_ICD_VENDORS": f"{find_vendors('weft', settings.build)}/"}
    contenders = [
        settings.contender(name, ["--chains"], weft | {"WEFT_PIPELINE": value}, None)
        for name, value in (("overlapped", "1"), ("one by one", "0"))
    ]
    return race(settings, "Speed of overlapping launches over running them one by one", contenders)
