"""The daemon as a container runs it, and the training that it then does itself."""

import contextlib
import json
import os
import re
import signal
import sqlite3
import subprocess
from pathlib import Path

import pytest
from demo import made_up
from demo.milter import Milter
from harness.site import Daemon
from harness.waiting import wait_for

UID = "54321"
HAM, SPAM = made_up.ham(1, seed=7)[0], made_up.spam(1, seed=7)[0]

# Every mount but the volume becomes read-only, and /etc holds nothing: no passwd and no Postfix.
ENTRY = """
mount --bind "$0" "$0"
mount -t tmpfs none /usr/sbin
findmnt -rno TARGET | sort -u | while read -r place; do
  [ "$place" = "$0" ] || mount -o remount,bind,ro "$place" 2>/dev/null || true
done
mount -t tmpfs -o ro none /etc
cd /
exec "$@"
"""


def children_of(pid):
    return [
        int(word)
        for task in Path(f"/proc/{pid}/task").glob("*/children")
        for word in task.read_text().split()
    ]


def is_alive(pid):
    with contextlib.suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    return False


class Container:
    """`nbmilter serve` as process 1, with a uid that has no name and an empty environment."""

    def __init__(self, site):
        self.site = site.configure(listen=f"unix:{site.state}/milter.sock")
        sanitizers = [f"{name}={value}" for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")]
        self._as_user = ["/usr/bin/setpriv", f"--reuid={UID}", "--regid=0", "--clear-groups"]
        self._as_user += ["env", "-i", *sanitizers]
        namespaces = ["unshare", "--pid", "--mount", "--mount-proc", "--kill-child"]
        command = [*namespaces, "sh", "-ec", ENTRY, site.state, *self._as_user, *site.command("serve")]
        site.daemons.append(Daemon())
        self.daemon = site.daemons[-1]
        self.daemon.launch(command, lambda: Milter(site.address).close())
        [self.pid] = children_of(self.daemon.pid)

    def execute(self, *command, stdin=b"", status=0):
        inside = [
            "nsenter",
            f"--target={self.pid}",
            "--pid",
            "--mount",
            "--root",
            "--wd",
            *self._as_user,
            *map(str, command),
        ]
        done = subprocess.run(inside, input=stdin, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        assert done.returncode == status, done.stdout.decode()
        return done.stdout.decode()

    def run(self, *arguments, **options):
        return self.execute(*self.site.command(*arguments), **options)

    def stop(self):
        os.kill(self.pid, signal.SIGTERM)
        return self.daemon.process.wait(60)


@pytest.fixture(params=["its own", "root's"])
def container(site, request):
    """With a volume that belongs to its user, or that is open to its group."""
    site.state.mkdir()
    site.state.chmod(0o770)
    if request.param == "its own":
        os.chown(site.state, int(UID), 0)
    running = Container(site)
    yield running
    if running.daemon.running:
        running.stop()


def test_a_container_from_its_first_start_to_its_stop(container):
    site, daemon = container.site, container.daemon
    site.config.chmod(0o640)
    container.execute("touch", "/tmp/x", "/var/tmp/x", status=1)
    assert "untrained" in site.send(SPAM).headers["X-Spam-Status"]

    ham = made_up.write_folder(site.dir / "ham", made_up.ham(250))
    spam = made_up.write_folder(site.dir / "spam", made_up.spam(250))
    assert "The daemon has loaded the model" in container.run("train", "--ham", ham, "--spam", spam)
    assert site.send(SPAM).headers["X-Spam"] == "Yes"
    daemon.wait_for_log("message .* verdict=spam")
    report = container.run("doctor")
    assert f"private to user {UID}" in report and "pid 1 flagged" in report and "systemctl" not in report
    assert re.search("advice +learning: .*\n +fix: set train_every: 1h", report)

    container.run("learn", "--spam", stdin=SPAM)
    site.configure(train_every="1h")
    container.execute("sh", "-c", "kill -HUP 1")
    daemon.wait_for_log(r"info training: Model \w+ is live")
    daemon.wait_for_log("reloaded .* spam=251")
    assert "ok       learning: the daemon trains every 1h" in container.run("doctor")
    assert "by the daemon, every 1h" in container.run("status")
    assert json.loads(container.run("status", "--format", "json"))["train_every_seconds"] == 3600

    container.execute("sh", "-c", "sleep 0.2 & sleep 0.2 &")
    wait_for(lambda: not children_of(container.pid), "the orphans to be reaped")
    assert container.stop() == 0
    assert "stopped unfinished=0" in daemon.log and not re.search(r"(?m)^\S+ error", daemon.log)


def test_a_store_too_large_for_memory_is_rewritten_with_no_folder_for_scratch_files(trained):
    with contextlib.closing(sqlite3.connect(trained.state / "store.db")) as store, store:
        store.execute("CREATE TABLE ballast AS SELECT randomblob(1 << 20) FROM labels LIMIT 48")
    subprocess.run(["chown", "-R", UID, trained.state], check=True)
    container = Container(trained)
    assert "Forgot 1" in container.run("forget", stdin=made_up.spam(250)[0])
    container.stop()


@pytest.mark.threads
def test_it_trains_again_and_again_until_a_reload_turns_that_off(trained):
    daemon = trained.configure(train_every="1s").serve()
    daemon.wait_for_log("training: Nothing new")
    trained.run("learn", "--spam", stdin=SPAM)
    daemon.wait_for_log("reloaded .* spam=251")

    trained.configure(train_every="6h", dry_run=True)
    daemon.reload()
    daemon.wait_for_log("dry_run is on")
    wait_for(lambda: not children_of(daemon.pid), "the last training to end")
    with pytest.raises(TimeoutError):
        wait_for(lambda: children_of(daemon.pid), "another training", seconds=3)


@pytest.fixture
def stalled(trained):
    """A daemon, and its training, which waits to read a config that has become a pipe."""
    daemon = trained.configure(train_every="1s").serve()
    os.mkfifo(pipe := trained.dir / "pipe")
    pipe.replace(trained.config)

    # Opening it succeeds only once a reader waits, and that one then waits for this to close.
    def open_for_writing():
        with contextlib.suppress(OSError):
            return os.open(trained.config, os.O_WRONLY | os.O_NONBLOCK)

    writer = wait_for(open_for_writing, "a training")
    trained.configure()
    [child] = children_of(daemon.pid)
    yield daemon, child
    os.close(writer)


def test_a_long_training_holds_nothing_up_and_gets_no_company(trained, stalled):
    daemon, child = stalled
    assert (os.getpriority(os.PRIO_PROCESS, child), os.getpriority(os.PRIO_PROCESS, daemon.pid)) == (
        19,
        os.getpriority(os.PRIO_PROCESS, 0),
    )
    assert trained.send(HAM).headers["X-Spam"] == "No"
    trained.run("learn", "--spam", "--user", "user@example.test", stdin=HAM)
    wait_for(lambda: trained.send(HAM).headers["X-Spam"] == "Yes", "the correction")
    daemon.reload()
    daemon.wait_for_log("reloaded")
    with pytest.raises(TimeoutError):
        wait_for(lambda: children_of(daemon.pid) != [child], "a second training", seconds=3)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL], ids=["stopped", "killed"])
def test_a_training_ends_with_the_daemon(stalled, number):
    daemon, child = stalled
    daemon.send_signal(number)
    wait_for(lambda: not is_alive(child), "the training to end")


def test_a_training_that_fails_is_logged_and_tried_again(trained, stalled):
    daemon, child = stalled
    trained.configure(treshold=0.9)
    os.kill(child, signal.SIGKILL)
    daemon.wait_for_log("error training failed: it was killed by signal 9")
    daemon.wait_for_log('training: .*unknown setting "treshold"')
    daemon.wait_for_log("error training failed: it exited with status 78")
    before = daemon.log.count("Nothing new")
    trained.configure(treshold=None)
    daemon.wait_for_log("training: Nothing new", before + 1)


@pytest.mark.parametrize("text", ["60", "0s", "7h", "1d", "-1m", "1.5h"])
def test_a_wrong_interval_is_refused(site, text):
    error = site.configure(train_every=text).run("check-config", status=os.EX_CONFIG).stderr
    assert "is not off or a time from 1s to 6h, such as 15m or 1h" in error
