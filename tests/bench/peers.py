"""The filters that nbmilter is measured beside."""

import http.client
import shutil
import subprocess
import sys
from pathlib import Path

from demo.milter import Milter, connect
from harness.process import Server, free_port, scratch_folder
from harness.site import PROGRAM

from .corpus import Message, paths

PACKAGES = ("rspamd", "publicsuffix", "redis-server", "bogofilter-bdb", "time")


class Bogofilter:
    """With its built-in defaults."""

    CUTOFF = 0.99

    def __init__(self) -> None:
        self.dir = scratch_folder("bogofilter")

    def run(self, *options: str | Path, stdin: bytes = b"") -> str:
        done = subprocess.run(
            ["bogofilter-bdb", "-C", "-d", self.dir, *options], input=stdin, capture_output=True
        )
        if done.returncode not in (0, 1, 2):  # Those are verdicts.
            sys.exit(f"bogofilter failed: {done.stderr.decode(errors='replace')}")
        return done.stdout.decode()

    def train(self, messages: list[Message]) -> None:
        self._batch("-n", paths(messages, "ham"))
        self._batch("-s", paths(messages, "spam"))

    def scores(self, files: list[Path]) -> list[float]:
        # A file with a "From " line in its body counts as several messages. The first is the real one.
        rows = (line.rsplit(maxsplit=1) for line in reversed(self._batch("-TT", files).splitlines()))
        scores = {name: float(score) for name, score in rows}
        return [scores[str(file)] for file in files]

    def _batch(self, mode: str, files: list[Path]) -> str:
        return self.run(mode, "-b", stdin="".join(f"{file}\n" for file in files).encode())


class IdleFilter(Server):
    def start(self) -> None:
        self.socket = self.dir / "milter.sock"
        command = [PROGRAM.parent / "tests/bench/idle_filter", Path(f"unix:{self.socket}")]
        self.launch(command, lambda: Milter(self.socket).close())


class Redis(Server):
    def start(self) -> None:
        self.port = free_port()
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.launch(command, lambda: connect(("127.0.0.1", self.port)).close(), cwd=self.dir)


class Rspamd(Server):
    """Its Bayes classifier and nothing else. The stock config would query DNS lists and remote servers."""

    @staticmethod
    def version() -> str:
        return subprocess.check_output(["rspamd", "--version"], text=True).split()[3]

    def start(self, redis: Redis) -> None:
        self.socket, self.port = self.dir / "milter.sock", free_port()
        shutil.chown(self.dir, "nobody")
        config = self.dir / "rspamd.conf"
        config.write_text(self._config(redis.port))
        folders = [f"--var={name}={self.dir}" for name in ("DBDIR", "RUNDIR")]
        command = ["rspamd", "--no-fork", "-u", "nobody", "-g", "nogroup", "-c", str(config), *folders]
        self.launch(command, self._probe)

    def train(self, messages: list[Message]) -> None:
        for message in messages:
            # It declines the few that have too few words; the caller checks that it catches spam.
            connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
            connection.request("POST", f"/learn{message.label}", message.path.read_bytes())
            connection.getresponse().read()
            connection.close()

    def _probe(self) -> None:
        connect(("127.0.0.1", self.port)).close()
        Milter(self.socket).close()

    def _config(self, redis_port: int) -> str:
        return f"""\
logging {{ type = console; level = error; }}
options {{
  filters = "";
  disable_monitoring = true;
  dns {{ nameserver = "127.0.0.1"; timeout = 0.1s; retransmits = 1; }}
  hs_cache_dir = "{self.dir}";
  tempdir = "{self.dir}";
  url_tld = "/usr/share/publicsuffix/public_suffix_list.dat";
  allow_raw_input = true;
  classify_headers = [User-Agent, X-Mailer, Content-Type, X-MimeOLE];
  words_decay = 600;
}}
worker "controller" {{ bind_socket = "127.0.0.1:{self.port}"; secure_ip = "127.0.0.1"; }}
worker "rspamd_proxy" {{
  bind_socket = "{self.socket} mode=0666";
  milter = true;
  count = 2;
  upstream "local" {{ self_scan = true; default = true; }}
}}
classifier "bayes" {{
  backend = redis;
  servers = "127.0.0.1:{redis_port}";
  timeout = 10s;
  new_schema = true;
  min_learns = 20;
  min_tokens = 11;
  tokenizer {{ name = osb; }}
  statfile {{ symbol = BAYES_SPAM; spam = true; }}
  statfile {{ symbol = BAYES_HAM; spam = false; }}
}}
group "statistics" {{ symbols {{ BAYES_SPAM {{ weight = 5.1; }} BAYES_HAM {{ weight = -3; }} }} }}
actions {{ add_header = 4; reject = 15; }}
"""
