"""A scratch installation of nbmilter: one config file, one state directory, one socket."""

import json
import os
import shutil
import signal
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from demo import made_up
from demo.milter import Address, Milter, Outcome

from .process import Server, as_user, refuse_sanitizer_report, scratch_folder

CHECKOUT = Path(__file__).resolve().parents[3]
PROGRAM = Path(os.environ.get("NBMILTER", CHECKOUT / "build/nbmilter")).resolve()


class Daemon(Server):
    """A running `nbmilter serve`."""

    def reload(self) -> None:
        self.send_signal(signal.SIGUSR1)


class Site:
    """A context manager. Leaving it stops its daemons and removes its files."""

    program = PROGRAM

    def __init__(self, **settings: Any) -> None:
        self.dir = scratch_folder("site")
        self.config = self.dir / "nbmilter.yaml"
        self.state = self.dir / "state"
        self.socket = self.dir / "milter.sock"
        self.settings: dict[str, Any] = {}
        self.daemons: list[Daemon] = []
        self.configure(**{"state_dir": self.state, "listen": f"unix:{self.socket}", **settings})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while self.daemons:
            self.daemons.pop().__exit__()
        shutil.rmtree(self.dir)

    def configure(self, **settings: Any) -> Self:
        """Changes these settings and keeps the others. None removes one."""
        self.settings = {key: value for key, value in (self.settings | settings).items() if value is not None}
        draft = self.config.with_suffix(".new")
        draft.write_text(
            "".join(
                f"{key}: {json.dumps(value, default=str, ensure_ascii=False)}\n"
                for key, value in self.settings.items()
            )
        )
        draft.replace(self.config)
        return self

    @property
    def address(self) -> Address:
        kind, _, place = self.settings["listen"].partition(":")
        if kind == "unix":
            return Path(place)
        if "@" in place:
            port, _, host = place.partition("@")
        else:
            host, _, port = place.rpartition(":")
        return host.strip("[]"), int(port)

    def command(self, name: str, *arguments: object, user: str | None = None) -> list[str]:
        return as_user(user, [self.program, name, "--config", self.config, *map(str, arguments)])

    def run(
        self,
        name: str,
        *arguments: object,
        stdin: bytes = b"",
        status: int | None = 0,
        user: str | None = None,
        **options: Any,
    ) -> subprocess.CompletedProcess[str]:
        """Runs a command to its end, which must be `status` unless that is None."""
        command = self.command(name, *arguments, user=user)
        options.setdefault("timeout", 600)
        done = subprocess.run(command, input=stdin, capture_output=True, **options)
        out, err = (stream.decode(errors="surrogateescape") for stream in (done.stdout, done.stderr))
        refuse_sanitizer_report(err)
        if status not in (None, done.returncode):
            raise AssertionError(
                f"nbmilter {name} exited {done.returncode}, not {status}:\n{err}{out[-2000:]}"
            )
        return subprocess.CompletedProcess(command, done.returncode, out, err)

    def json(self, name: str, *arguments: object, **options: Any) -> list[dict[str, Any]]:
        """The objects that a command prints under `--format json`."""
        out = self.run(name, "--format", "json", *arguments, **options).stdout
        return [json.loads(line) for line in out.split("\n") if line]

    def classify(self, message: bytes) -> dict[str, Any]:
        return self.json("classify", stdin=message)[0]

    def status(self) -> dict[str, Any]:
        return self.json("status")[0]

    def train(
        self,
        ham: Iterable[bytes] | int = 250,
        spam: Iterable[bytes] | int = 250,
        *arguments: object,
        **options: Any,
    ) -> subprocess.CompletedProcess[str]:
        """Trains on these messages, or on that many made-up ones of seed 0."""
        folder = self.dir / f"mail-{len(list(self.dir.glob('mail-*')))}"
        for label, mail, make in (("ham", ham, made_up.ham), ("spam", spam, made_up.spam)):
            if messages := make(mail) if isinstance(mail, int) else list(mail):
                arguments += (f"--{label}", made_up.write_folder(folder / label, messages))
        return self.run("train", *arguments, **options)

    def serve(self, user: str | None = None, **options: Any) -> Daemon:
        """Starts the daemon and waits until it answers. `options` go to Popen."""
        self.daemons.append(daemon := Daemon())
        daemon.launch(self.command("serve", user=user), lambda: Milter(self.address).close(), **options)
        daemon.wait_for_log("started ")
        return daemon

    def connect(self, **client: Any) -> Milter:
        return Milter(self.address, **client)

    def send(self, message: bytes, client: str = "192.0.2.7", **envelope: Any) -> Outcome:
        """Hands the daemon one message on a connection of its own."""
        with self.connect(client=client) as milter:
            return milter.send(message, **envelope)
