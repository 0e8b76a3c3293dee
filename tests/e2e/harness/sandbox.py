"""Private mount, network and process namespaces for a whole test run.

Inside, only loopback is up, the unpacked packages appear under /usr as if installed, and writes to /etc,
/usr, /var and /run go to memory. Every process and scratch file ends with the run, however it ends.
Run as a module, it runs a command inside.
"""

import ctypes
import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from .process import become_root
from .site import CHECKOUT, Site

HOST_NAME = "mx.example.test"
SCRATCH = Path("/run/scratch")
USERS = ("postfix", "dovecot", "dovenull", "vmail", "postgres", "nbmilter")
GROUPS = ("postdrop", "nbmilter-report")

# What a real installation on this machine would leave for the tests to find.
_HIDDEN = ("/etc/postfix", "/etc/mail", "/etc/dovecot", "/etc/nbmilter", "/var/lib/nbmilter")

_NEW_MOUNTS, _NEW_HOST_NAME, _NEW_IPC, _NEW_PIDS, _NEW_NETWORK = 1 << 17, 1 << 26, 1 << 27, 1 << 29, 1 << 30
_PR_SET_PDEATHSIG = 1
_libc = ctypes.CDLL(None, use_errno=True)


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def _fork_and_follow() -> None:
    """Returns in a child, whose exit status the parent passes on after reaping any orphans."""
    child = os.fork()
    if child == 0:
        _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        return
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    while (ended := os.wait())[0] != child:
        pass
    os._exit(os.waitstatus_to_exitcode(ended[1]) & 0xFF)


def _cover(target: str, trees: Sequence[Path] = ()) -> None:
    upper, work = (Path("/run/layers", target[1:], name) for name in ("upper", "work"))
    upper.mkdir(parents=True)
    work.mkdir()
    lower = ":".join([*(f"{tree}{target}" for tree in trees), target])
    _run(
        "mount", "-t", "overlay", "-o", f"lowerdir={lower},upperdir={upper},workdir={work}", "layers", target
    )


def _mount(trees: Sequence[Path]) -> None:
    _run("mount", "--make-rprivate", "/")
    _run("mount", "-t", "proc", "proc", "/proc")
    _run("mount", "-t", "tmpfs", "-o", "mode=755", "run", "/run")
    checkout = os.open(CHECKOUT, os.O_PATH)
    _cover("/usr", trees)
    _cover("/etc")
    _cover("/var")
    # The checkout may lie under one of those.
    CHECKOUT.mkdir(parents=True, exist_ok=True)
    _run("mount", "--no-canonicalize", "--rbind", f"/proc/{os.getpid()}/fd/{checkout}", CHECKOUT)
    os.close(checkout)
    for folder in filter(os.path.isdir, _HIDDEN):
        _run("mount", "-t", "tmpfs", "-o", "mode=755", "hidden", folder)
    SCRATCH.mkdir()
    SCRATCH.chmod(0o1777)


def _add_accounts() -> None:
    for group in GROUPS:
        _run("groupadd", "--system", "--force", group)
    known = {user.pw_name for user in pwd.getpwall()}
    for user in USERS:
        if user not in known:
            _run("useradd", "--system", "--user-group", "--home-dir", "/nonexistent", user)


def _name_the_host() -> None:
    # Without these, Sendmail asks the DNS for its own name.
    socket.sethostname(HOST_NAME)
    Path("/etc/hosts").write_text(f"127.0.0.1 {HOST_NAME} localhost\n::1 {HOST_NAME} localhost\n")
    databases = ("passwd", "group", "shadow", "hosts", "services", "protocols")
    Path("/etc/nsswitch.conf").write_text("".join(f"{name}: files\n" for name in databases))


def enter(*trees: Path) -> None:
    """Moves the rest of this program inside, with `trees` laid over /usr. No thread may have started."""
    become_root()
    sys.stdout.flush()
    if _libc.unshare(_NEW_MOUNTS | _NEW_HOST_NAME | _NEW_IPC | _NEW_PIDS | _NEW_NETWORK) != 0:
        sys.exit(f"cannot make private namespaces: {os.strerror(ctypes.get_errno())}")
    _fork_and_follow()
    os.umask(0o022)
    os.environ.update(PATH="/usr/sbin:/usr/bin", TMPDIR=str(SCRATCH), LC_ALL="C.UTF-8")
    _mount(trees)
    _run("ip", "link", "set", "lo", "up")
    _name_the_host()
    _add_accounts()
    if Site.program.exists():
        # Other users must be able to run it, though only root may be able to enter the checkout.
        Site.program = Path(shutil.copyfile(Site.program, "/usr/bin/nbmilter"))
        Site.program.chmod(0o755)
    _fork_and_follow()


if __name__ == "__main__":
    enter()
    sys.exit(subprocess.call(sys.argv[1:]))
