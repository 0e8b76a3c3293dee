"""A private PostgreSQL on a unix socket. Run as a module, it runs a command beside one."""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

from . import packages, sandbox
from .process import Server, as_user, owned_folder
from .waiting import wait_for

PROGRAMS = f"/usr/lib/postgresql/{packages.POSTGRESQL_VERSION}/bin"


class PostgreSQL(Server):
    """`uri` names an empty database, and a superuser who needs no password."""

    def __init__(self) -> None:
        super().__init__()
        self.data = owned_folder(self.dir, "postgres", 0o755) / "data"
        self.uri = self._uri("postgres")
        self._databases = 0
        initdb = [
            f"{PROGRAMS}/initdb",
            "--no-sync",
            "--auth=trust",
            "--encoding=UTF8",
            "--locale=C",
            str(self.data),
        ]
        subprocess.run(as_user("postgres", initdb), cwd="/", stdout=subprocess.DEVNULL, check=True)
        self.start()

    def start(self) -> None:
        """Starts it again after `stop` or `kill`."""
        server = [
            f"{PROGRAMS}/postgres",
            "-D",
            str(self.data),
            "-k",
            str(self.dir),
            "-h",
            "",
            "-c",
            "jit=off",
        ]
        self.launch(as_user("postgres", server), self._probe, cwd="/")

    def stop(self, number: int = signal.SIGINT) -> int:
        backends = self._backends()
        status = super().stop(number)
        wait_for(lambda: not any(Path(f"/proc/{pid}").exists() for pid in backends), "the backends to end")
        return status

    def send_signal(self, number: int) -> None:
        """SIGSTOP hangs the whole server and SIGCONT revives it."""
        super().send_signal(number)
        if number in (signal.SIGSTOP, signal.SIGCONT, signal.SIGKILL):
            for pid in self._backends():
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, number)

    def new_database(self) -> str:
        """The URI of another empty database."""
        self._databases += 1
        self.sql(f"CREATE DATABASE site{self._databases}")
        return self._uri(f"site{self._databases}")

    def sql(self, statement: str, uri: str | None = None) -> str:
        psql = [f"{PROGRAMS}/psql", "-XAtq", "-c", statement, uri or self.uri]
        return subprocess.check_output(psql, text=True).strip()

    def _uri(self, database: str) -> str:
        return f"postgresql:///{database}?host={self.dir}&user=postgres"

    def _probe(self) -> None:
        if subprocess.run([f"{PROGRAMS}/pg_isready", "-q", "-d", self.uri]).returncode != 0:
            raise ConnectionError

    def _backends(self) -> list[int]:
        # Each has a session of its own and may have lost its parent, but all work in the data folder.
        pids = []
        for link in Path("/proc").glob("[0-9]*/cwd"):
            with contextlib.suppress(OSError):
                if link.readlink() == self.data:
                    pids.append(int(link.parent.name))
        return pids


if __name__ == "__main__":
    sandbox.enter(packages.unpacked(packages.SERVERS))
    with PostgreSQL() as database:
        sys.exit(subprocess.call(sys.argv[1:], env={**os.environ, "NBMILTER_TEST_POSTGRESQL": database.uri}))
