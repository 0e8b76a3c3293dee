"""Debian packages, unpacked into a cache and never installed: installing one MTA removes another."""

import fcntl
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from .process import become_root

CACHE = Path(os.environ.get("NBMILTER_CACHE", "/var/cache/nbmilter-tests"))

CODENAME = platform.freedesktop_os_release()["VERSION_CODENAME"]
POSTGRESQL_VERSION = {"bookworm": 15, "trixie": 17}[CODENAME]

POSTGRESQL = f"postgresql-{POSTGRESQL_VERSION}"
SERVERS = ("postfix", "sendmail-bin", "dovecot-imapd", "dovecot-lmtpd", "dovecot-sieve", POSTGRESQL)
VERIFIER = ("opendkim", "opendkim-tools", "openssl")


def cached(name: str, inputs: Sequence[str], make: Callable[[Path], Path]) -> Path:
    """What `make` built in a scratch folder when these inputs were first seen."""
    become_root()
    entry = CACHE / f"{name}-{hashlib.sha256(' '.join(inputs).encode()).hexdigest()[:8]}"
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not entry.exists():
            print(f"Fetching {name} into {entry}", file=sys.stderr)
            work = entry.with_suffix(".partial")
            shutil.rmtree(work, ignore_errors=True)
            work.mkdir()
            make(work).rename(entry)
            shutil.rmtree(work)
    return entry


def refresh_lists() -> None:
    # Not checked: the lists already here may do, and a download says so if they don't.
    subprocess.run(["apt-get", "-qq", "update"], stdout=sys.stderr)


def mirror() -> str:
    """Where this machine's apt fetches Debian from."""
    refresh_lists()
    command = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian", "Component: main"]
    return subprocess.check_output(command, text=True).split()[0]


def would_install(*apt_arguments: str) -> list[str]:
    command = ["apt-get", "--simulate", "--no-install-recommends", *apt_arguments]
    return re.findall(r"(?m)^Inst (\S+)", subprocess.check_output(command, text=True))


def unpack(packages: Iterable[str], work: Path) -> Path:
    """Downloads the packages into `work`, and returns a tree of their files."""
    root = work / "root"
    for folder in ("bin", "sbin", "lib", "lib64"):
        (root / "usr" / folder).mkdir(parents=True)
        (root / folder).symlink_to(f"usr/{folder}")
    shutil.chown(work, "_apt")
    subprocess.run(["apt-get", "-qq", "download", *packages], cwd=work, check=True)
    for archive in work.glob("*.deb"):
        files = subprocess.check_output(["dpkg-deb", "--fsys-tarfile", archive])
        subprocess.run(["tar", "-x", "--keep-directory-symlink", "-C", root], input=files, check=True)
    return root


def unpacked(packages: Sequence[str]) -> Path:
    """A tree with these packages, and with those that they need and this machine lacks."""

    def make(work: Path) -> Path:
        refresh_lists()
        # One at a time, since some of them conflict.
        missing = (name for package in packages for name in would_install("install", package))
        return unpack({*packages, *missing}, work)

    return cached(packages[0], [CODENAME, *packages], make)


def upstream_source(package: str, work: Path) -> Path:
    """Downloads the authors' own archive into `work`. The machine's apt need not list sources."""
    sources = work / "sources.list"
    sources.write_text(f"deb-src {mirror()} {CODENAME} main\n")
    (work / "lists/partial").mkdir(parents=True)
    shutil.chown(work, "_apt")
    settings = [f"Etc::SourceList={sources}", "Etc::SourceParts=-", f"State::Lists={work}/lists"]
    apt = ["apt-get", "-qq", *(f"-oDir::{setting}" for setting in [*settings, f"Cache={work}"])]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "source", "--download-only", package], cwd=work, check=True)
    return next(path for path in work.glob("*.orig.tar.*") if path.suffix != ".asc")
