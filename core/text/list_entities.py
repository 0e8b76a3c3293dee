"""Writes the named character references of HTML, sorted, as C++ initialisers into the given file."""

import sys
from html.entities import html5
from pathlib import Path


def initialiser(name: str) -> str:
    escaped = "".join(f"\\x{byte:02x}" for byte in html5[name].encode())
    return f'{{"{name}", "{escaped}"}},\n'


Path(sys.argv[1]).write_text("".join(map(initialiser, sorted(html5))), encoding="ascii")
