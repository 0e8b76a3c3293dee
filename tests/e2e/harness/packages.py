"""Debian packages, unpacked into a cache and never installed: installing one MTA removes another."""

import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

CACHE = Path(os.environ.get("NBMILTER_CACHE", "/var/cache/nbmilter-tests"))

SERVERS = ("postfix", "sendmail-bin", "dovecot-imapd", "dovecot-lmtpd", "dovecot-sieve", "postgresql-15")


def _with_missing_dependencies(packages: Sequence[str]) -> list[str]:
    names = set(packages)
    # One at a time, since some of them conflict.
    for package in packages:
        plan = subprocess.check_output(
            ["apt-get", "--simulate", "--no-install-recommends", "install", package], text=True
        )
        names.update(re.findall(r"(?m)^Inst (\S+)", plan))
    return sorted(names)


def _unpack(packages: Sequence[str], work: Path) -> Path:
    root = work / "root"
    for folder in ("bin", "sbin", "lib"):
        (root / "usr" / folder).mkdir(parents=True)
        (root / folder).symlink_to(f"usr/{folder}")
    shutil.chown(work, "_apt")
    subprocess.run(
        ["apt-get", "-qq", "download", *_with_missing_dependencies(packages)], cwd=work, check=True
    )
    for archive in work.glob("*.deb"):
        files = subprocess.check_output(["dpkg-deb", "--fsys-tarfile", archive])
        subprocess.run(["tar", "-x", "--keep-directory-symlink", "-C", root], input=files, check=True)
    return root


def unpacked(packages: Sequence[str]) -> Path:
    """A tree with these packages, and with those that they need and this machine lacks."""
    tree = CACHE / f"{packages[0]}-{hashlib.sha256(' '.join(packages).encode()).hexdigest()[:8]}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not tree.exists():
            print(f"Unpacking {', '.join(packages)} into {tree}", file=sys.stderr)
            work = CACHE / "partial"
            shutil.rmtree(work, ignore_errors=True)
            _unpack(packages, work).rename(tree)
            shutil.rmtree(work)
    return tree
