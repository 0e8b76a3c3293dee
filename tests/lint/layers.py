"""Checks that includes run one way: a folder may include only from itself and from those listed before it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = """
core core/os core/text core/codec core/mail core/mailbox core/features core/classifiers core/model core/judge
core/store core/learning core/evaluation core/history
config
daemon/console daemon/site daemon/milter daemon/service daemon/doctor daemon/commands daemon
""".split()


def layer_of(path: Path) -> str:
    return "/".join(path.parent.parts[:2])


def faults_in(path: Path) -> Iterator[str]:
    own = layer_of(path)
    if own not in LAYERS:
        yield f"{path}: {own} has no place among the layers"
        return
    for included in re.findall(r'(?m)^#include "(.*/.*)"', path.read_text()):
        if layer_of(Path(included)) not in LAYERS[: LAYERS.index(own) + 1]:
            yield f"{path}: {own} may not include {included}"


sources = (path for top in ("core", "config", "daemon") for path in sorted(Path(top).rglob("*")))
faults = [fault for path in sources if path.suffix in (".h", ".cpp") for fault in faults_in(path)]
sys.exit("\n".join(faults) or 0)
