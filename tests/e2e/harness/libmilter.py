"""libmilter as Sendmail publishes it, with none of Debian's patches, and linked as Ubuntu links it."""

import subprocess
import sysconfig
from pathlib import Path

from . import packages

SONAME = "libmilter.so.1.0.1"
IN_TREE = f"usr/lib/{sysconfig.get_config_var('MULTIARCH')}/{SONAME}"

_SITE_CONFIG = "APPENDDEF(`confENVDEF', `-DNETINET6')\ndefine(`confOPTIMIZE', `-O2 -fPIC')\n"
_LINK = ("-shared", "-pthread", f"-Wl,-soname,{SONAME},-Bsymbolic-functions,-z,defs")


def upstream() -> Path:
    """A tree that holds the library where Debian has its own."""

    def make(work: Path) -> Path:
        source, library = work / "source", work / "root" / IN_TREE
        source.mkdir()
        library.parent.mkdir(parents=True)
        archive = packages.upstream_source("sendmail", work)
        subprocess.run(["tar", "-xf", archive, "--strip-components=1", "-C", source], check=True)
        (source / "devtools/Site/site.config.m4").write_text(_SITE_CONFIG)
        subprocess.run(["sh", "Build"], cwd=source / "libmilter", stdout=subprocess.DEVNULL, check=True)
        (objects,) = source.glob("obj.*/libmilter/libmilter.a")
        whole = ["-Wl,--whole-archive", str(objects), "-Wl,--no-whole-archive"]
        subprocess.run(["cc", *_LINK, *whole, "-o", library], check=True)
        return work / "root"

    return packages.cached("libmilter", [packages.CODENAME, _SITE_CONFIG, *_LINK], make)


def loaded_by(pid: int) -> bytes:
    """The content of the one libmilter that a process has mapped."""
    mappings = Path(f"/proc/{pid}/map_files").iterdir()
    (content,) = {path.read_bytes() for path in mappings if "libmilter" in path.readlink().name}
    return content
