import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from harness.process import become_root
from harness.site import CHECKOUT, PROGRAM


def pytest_configure():
    become_root()


@pytest.fixture(scope="session")
def sandboxed():
    """Runs a shell script as root where it cannot change this machine. $BUILD is the build folder."""

    cmake_folder = Path(shutil.which("cmake")).parent

    def run(script):
        # CMake leaves a manifest in the build folder, which should not become root's.
        cover = """mkdir /run/upper /run/work
            mount -t overlay -o "lowerdir=$BUILD,upperdir=/run/upper,workdir=/run/work" build "$BUILD"
        """
        shell = [
            "env",
            f"BUILD={PROGRAM.parent}",
            f"PATH={cmake_folder}:/usr/sbin:/usr/bin",
            "bash",
            "-ec",
            f"{cover}\n{script}",
        ]
        sandbox = [sys.executable, "-B", "-m", "harness.sandbox"]
        return subprocess.check_output([*sandbox, *shell], cwd=CHECKOUT / "tests/e2e")

    return run


@pytest.fixture(scope="session")
def package(sandboxed, tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    archive = sandboxed('umask 077; cd "$BUILD"; rm -f ./*.deb; cpack -G DEB >&2; tar -c nbmilter_*.deb')
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return next(folder.iterdir())
