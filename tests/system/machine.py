"""A minimal Debian under QEMU, with systemd as process 1, no network device, and a shell on a serial line."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from demo.milter import connect
from harness import packages
from harness.process import Server

ESSENTIAL = """
base-files base-passwd bash coreutils dash diffutils dpkg findutils grep gzip init-system-helpers
libc-bin mount perl-base sed systemd tar util-linux
""".split()

SHELL_UNIT = """\
[Service]
ExecStartPre=stty -F /dev/ttyS1 raw -echo
ExecStart=bash -c 'echo ready; cat | bash'
StandardInput=file:/dev/ttyS1
StandardOutput=file:/dev/ttyS1
StandardError=inherit
"""

END_OF_COMMAND = "@@ exit "


def debian(requirements):
    """A root with just the essential packages and these requirements, and a dpkg that knows them."""

    def make(work):
        packages.refresh_lists()
        wanted = packages.would_install(
            "-o", "Dir::State::status=/dev/null", "satisfy", *ESSENTIAL, *requirements
        )
        root = packages.unpack(wanted, work)
        with open(root / "var/lib/dpkg/status", "w") as status:
            for archive in work.glob("*.deb"):
                fields = subprocess.check_output(["dpkg-deb", "--field", archive], text=True)
                status.write(f"{fields}Status: install ok installed\n\n")
        for name in ("passwd", "group"):
            shutil.copy(root / f"usr/share/base-passwd/{name}.master", root / "etc" / name)
        # A link that the packages' own scripts would have made.
        (root / "var/run").rmdir()
        (root / "var/run").symlink_to("/run")
        (root / "etc/machine-id").write_text(f"{1:032}\n")
        (root / "etc/hosts").write_text("127.0.0.1 localhost\n")
        (root / "etc/systemd/system/shell.service").write_text(SHELL_UNIT)
        return root

    return packages.cached("debian", [packages.CODENAME, *ESSENTIAL, *requirements, SHELL_UNIT], make)


def kernel():
    def make(work):
        packages.refresh_lists()
        plan = packages.would_install(
            "-o", "Dir::State::status=/dev/null", "install", "linux-image-cloud-amd64"
        )
        root = packages.unpack([name for name in plan if re.match(r"linux-image-\d", name)], work)
        return next(root.glob("boot/vmlinuz-*"))

    return packages.cached("kernel", [packages.CODENAME], make)


class Machine(Server):
    def boot(self, root):
        """Boots a disk made from the tree `root`."""
        qemu = packages.unpacked(["qemu-system-x86"])
        disk, line = self.dir / "disk", self.dir / "serial"
        subprocess.run(
            ["/usr/sbin/mkfs.ext4", "-q", "-d", root, disk, "2G"], stdout=subprocess.DEVNULL, check=True
        )
        arguments = "root=/dev/nvme0n1 rw rootwait console=ttyS0 panic=-1 quiet mitigations=off"
        arguments += " init=/lib/systemd/systemd systemd.unit=shell.service"
        command = f"""{qemu}/usr/bin/qemu-system-x86_64 -L {qemu}/usr/share/seabios -L {qemu}/usr/share/qemu
            -accel tcg -m 1024 -nodefaults -nic none -display none -no-reboot -kernel {kernel()}
            -drive file={disk},if=none,id=disk,format=raw,cache=unsafe -device nvme,drive=disk,serial=disk
            -serial stdio -serial unix:{line},server=on,wait=on"""
        libraries = qemu / "usr/lib/x86_64-linux-gnu"
        environment = {
            **os.environ,
            "LD_LIBRARY_PATH": str(libraries),
            "QEMU_MODULE_DIR": f"{libraries}/qemu",
        }
        self.launch([*command.split(), "-append", arguments], lambda: self._attach(line), env=environment)
        greeting = self._shell.readline()
        assert greeting == "ready\n", f"{greeting}\n{self.log}"

    def run(self, command, succeeds=True):
        """Runs a line of shell as root, and returns what it printed."""
        self._shell.write(f'(set -e; {command}) </dev/null; printf "\\n{END_OF_COMMAND}$?\\n"\n')
        self._shell.flush()
        output = ""
        while not (line := self._shell.readline()).startswith(END_OF_COMMAND):
            assert line, f"the machine stopped:\n{self.log}"
            output += line
        assert succeeds in (None, line == f"{END_OF_COMMAND}0\n"), f"{command}\n{output}{line}"
        return output.strip()

    def wait_until(self, command):
        self.run(f"for _ in $(seq 240); do {{ {command}; }} && exit; sleep 0.5; done; exit 1")

    def _attach(self, line: Path):
        connection = connect(line)
        connection.settimeout(300)
        self._shell = connection.makefile("rw", errors="replace", newline="\n")
