"""A Debian release in a cached root. Run as a module, it runs a command there, in a copy of the checkout."""

import os
import subprocess
import sys
from pathlib import Path

from . import packages
from .site import CHECKOUT

# The root reaches the mirror in the way that this machine does.
_APT_SETTINGS = ("Acquire::http", "Acquire::https", "Acquire::Check-Date", "Acquire::Check-Valid-Until")

# The copy keeps its own build folders from one run to the next.
_ENTER = """
root=$1 checkout=$2
shift 2
rsync --copy-links /etc/hosts /etc/resolv.conf "$root/etc"
rsync -rlpt --mkpath --delete --exclude=/.git --exclude='/build*' --exclude='.*_cache' \
    "$checkout/" "$root$checkout"
mount --bind "$root" "$root"
mount --rbind /dev "$root/dev"
mount -t proc proc "$root/proc"
exec chroot "$root" env -i -C "$checkout" HOME=/root LC_ALL=C.UTF-8 PATH=/usr/sbin:/usr/bin "$@"
"""


def root_of(codename: str) -> Path:
    def make(work: Path) -> Path:
        root, settings = work / "root", work / "apt.conf"
        settings.write_bytes(subprocess.check_output(["apt-config", "dump", *_APT_SETTINGS]))
        options = ["--quiet", "--variant=apt", "--include=ca-certificates", f"--aptopt={settings}"]
        options.append("--dpkgopt=force-unsafe-io")
        subprocess.run(["mmdebstrap", *options, codename, root, packages.mirror()], check=True)
        return root

    return packages.cached(codename, [], make)


if __name__ == "__main__":
    arguments = [root_of(sys.argv[1]), CHECKOUT, *sys.argv[2:]]
    os.execvp("unshare", ["unshare", "--mount", "sh", "-ec", _ENTER, "sh", *map(str, arguments)])
