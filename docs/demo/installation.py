"""nbmilter in a scratch folder."""

import contextlib
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from .milter import Milter, Outcome

WAIT_SECONDS = 60


class Installation:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program = program
        self.dir = folder
        self.config = folder / "nbmilter.yaml"
        self.socket = folder / "milter.sock"
        self.log = folder / "log"
        self.config.write_text(f"state_dir: state\nlisten: unix:{self.socket}\n")

    def add_setting(self, line: str) -> None:
        self.config.write_text(f"{self.config.read_text()}{line}\n")

    def command(self, name: str, *arguments: object) -> list[str]:
        return list(map(str, [self.program, name, "--config", self.config, *arguments]))

    def show(self, name: str, *arguments: object) -> None:
        """Runs a command as the user would, with its own output on the terminal."""
        print("$ nbmilter", shlex.join([name, *map(str, arguments)]), flush=True)
        if status := subprocess.call(self.command(name, *arguments), stdin=subprocess.DEVNULL):
            sys.exit(status)

    def ask(self, name: str, *arguments: object) -> bytes:
        return subprocess.check_output(self.command(name, *arguments))

    @contextlib.contextmanager
    def serve(self) -> Iterator[subprocess.Popen[bytes]]:
        with open(self.log, "wb") as log, subprocess.Popen(self.command("serve"), stderr=log) as daemon:
            try:
                self.wait_for_log("started")
                yield daemon
            finally:
                daemon.terminate()

    def wait_for_log(self, text: str, count: int = 1) -> None:
        deadline = time.monotonic() + WAIT_SECONDS
        while self.log.read_text().count(text) < count:
            if time.monotonic() > deadline:
                sys.exit(f"The daemon did not log {text!r}:\n{self.log.read_text()}")
            time.sleep(0.02)

    def send(self, message: bytes) -> Outcome:
        with Milter(self.socket) as milter:
            return milter.send(message)
