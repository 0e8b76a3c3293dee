"""The paths and links in what is installed lead somewhere, under the package's prefix and under another."""

import gzip
import os
import re
import subprocess
from pathlib import Path

import pytest
from harness.site import CHECKOUT


def named_paths(file):
    text = gzip.decompress(file.read_bytes()).decode() if file.suffix == ".gz" else file.read_text()
    text = re.sub(r"\\f[BIRP]|\\[&%:]", "", text).replace("\\-", "-")
    return {path.rstrip(".") for path in re.findall(r"(?<![\w/.~-])/[\w./-]*nbmilter[\w./-]*", text)}


def broken_links(doc_folder):
    links = [
        page.parent / target
        for page in doc_folder.rglob("*.md")
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    ]
    assert links
    return [link for link in links if not link.exists()]


@pytest.fixture(scope="module")
def root(package, tmp_path_factory):
    """The package unpacked, with the folders that its scripts make."""
    folder = tmp_path_factory.mktemp("root")
    subprocess.run(["dpkg-deb", "--extract", package, folder], check=True)
    for made in re.findall(r"(?m)^d /(\S+)", (folder / "usr/lib/tmpfiles.d/nbmilter.conf").read_text()):
        (folder / made).mkdir(parents=True)
    return folder


def test_every_path_in_the_man_pages_is_in_the_package(root):
    paths = {path for page in root.glob("usr/share/man/*/*") for path in named_paths(page)}
    assert "/etc/nbmilter/nbmilter.yaml" in paths
    assert [path for path in paths if not (root / path[1:]).exists()] == []


def test_the_package_holds_the_manual_and_its_links_work(root):
    doc_folder = root / "usr/share/doc/nbmilter"
    assert {"README.md", "CHANGELOG.md", "docs"} == set(os.listdir(doc_folder))
    assert broken_links(doc_folder) == []


def test_what_is_installed_under_another_prefix_names_that_prefix(tmp_path):
    build, prefix = tmp_path / "build", tmp_path / "prefix"
    subprocess.run(["cmake", "-S", CHECKOUT, "-B", build, f"-DCMAKE_INSTALL_PREFIX={prefix}"], check=True)
    # Installing only copies the program, so any file saves the time of a build.
    (build / "nbmilter").touch()
    subprocess.run(["cmake", "--install", build], check=True)

    files = [file for file in prefix.rglob("*") if file.is_file() and file.suffix != ".md"]
    paths = {Path(path) for file in files for path in named_paths(file)}
    assert {prefix / "bin/nbmilter", prefix / "etc/nbmilter/nbmilter.yaml"} <= paths
    # The first is made by systemd-tmpfiles, and the second is Postfix's.
    later = {prefix / "var/lib/nbmilter/reports", Path("/var/spool/postfix/nbmilter")}
    assert [path for path in paths - later if not (path.is_relative_to(prefix) and path.exists())] == []
    assert broken_links(prefix / "share/doc/nbmilter") == []
