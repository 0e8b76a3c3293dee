"""What every server in a test shares: a scratch folder, a log, and a process that ends with the test."""

import contextlib
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

from .waiting import DEADLINE, wait_for

_SANITIZER_REPORT = re.compile(r"(ERROR|WARNING): \w+Sanitizer|: runtime error: ")


def become_root() -> None:
    """Starts this program again under sudo: namespaces and the servers' own users take root."""
    if os.geteuid() != 0:
        names = filter(re.compile("CXX|NBMILTER|PYTHON|GTEST_|.*SAN_OPTIONS").match, os.environ)
        settings = [f"{name}={os.environ[name]}" for name in names]
        settings.append(f"PATH={os.environ['PATH']}:/usr/sbin")  # CMake may be the user's own.
        os.execvp("sudo", ["sudo", "env", *settings, sys.executable, "-B", *sys.orig_argv[1:]])


def refuse_sanitizer_report(output: str) -> None:
    if found := _SANITIZER_REPORT.search(output):
        raise AssertionError(f"a sanitizer reported:\n{output[found.start() :]}")


def scratch_folder(name: str) -> Path:
    """A new folder that any user can enter."""
    folder = Path(tempfile.mkdtemp(prefix=f"{name}-"))
    folder.chmod(0o755)
    return folder


def owned_folder(path: Path, user: str, mode: int = 0o700, group: str | None = None) -> Path:
    path.mkdir(parents=True, exist_ok=True)
    shutil.chown(path, user, group or user)
    path.chmod(mode)
    return path


def as_user(user: str | None, command: Sequence[str | Path]) -> list[str]:
    prefix = ["setpriv", "--reuid", user, "--regid", user, "--init-groups"] if user else []
    return [*prefix, *map(str, command)]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


class Server:
    """A context manager. Leaving it stops the process and removes the folder."""

    process: subprocess.Popen[bytes]

    def __init__(self) -> None:
        self.dir = scratch_folder(type(self).__name__.lower())
        self.log_file = self.dir / "log"
        self.log_file.touch()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.running:
            self.stop()
        log = self.log
        shutil.rmtree(self.dir, ignore_errors=True)
        refuse_sanitizer_report(log)

    @property
    def log(self) -> str:
        return self.log_file.read_text(errors="replace")

    @property
    def running(self) -> bool:
        return hasattr(self, "process") and self.process.poll() is None

    @property
    def pid(self) -> int:
        return self.process.pid

    def wait_for_log(self, pattern: str, count: int = 1) -> list[str]:
        """Waits until `count` lines match the regular expression, and returns all that do."""

        def lines() -> list[str] | None:
            found = [line for line in self.log.splitlines() if re.search(pattern, line)]
            return found if len(found) >= count else None

        try:
            return wait_for(lines, f"{count} of {pattern!r} in the log")
        except TimeoutError as error:
            raise TimeoutError(f"{error}:\n{self.log[-4000:]}") from None

    def send_signal(self, number: int) -> None:
        self.process.send_signal(number)

    def stop(self, number: int = signal.SIGTERM) -> int:
        """Returns the exit status."""
        self.send_signal(number)
        self.send_signal(signal.SIGCONT)
        try:
            return self.process.wait(DEADLINE)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
            self.process.wait()

    def kill(self) -> None:
        self.stop(signal.SIGKILL)

    def launch(self, command: Sequence[str | Path], probe: Callable[[], object], **options: Any) -> None:
        """Starts the command, and returns once `probe` raises no OSError."""
        with open(self.log_file, "ab") as log:
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True, **options
            )

        def answers() -> bool:
            if not self.running:
                raise RuntimeError(f"{command[0]} exited {self.process.returncode}:\n{self.log[-4000:]}")
            with contextlib.suppress(OSError):
                probe()
                return True
            return False

        wait_for(answers, f"{command[0]} to answer")
