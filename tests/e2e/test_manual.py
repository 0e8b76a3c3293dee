"""Holds the man page and the bash completion to what --help says, and checks the links in the manual."""

import re
import subprocess

import pytest
from harness.site import CHECKOUT, Site

MAN_PAGE = CHECKOUT / "docs/nbmilter.8"
PAGES = sorted([*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")])


def listed(pattern, *command):
    return re.findall(pattern, subprocess.check_output([Site.program, *command, "--help"], text=True))


def commands():
    return listed(r"(?m)^  ([a-z][a-z-]+) ")


def options(command):
    return set(listed(r"(?m)^  (--[a-z-]+)", command))


def completions(*words):
    script = """. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _nbmilter "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    command = ["bash", "-c", script, CHECKOUT / "systemd/completion.bash", Site.program, *words]
    return subprocess.check_output(command, text=True).split()


def test_the_man_page_has_exactly_the_commands_and_their_options():
    text = MAN_PAGE.read_text().replace(r"\-", "-")
    sections = re.findall(r"(?ms)^\.SS (\S+)(.*?)(?=^\.S[SH])", text)
    documented = {name: set(re.findall(r"(?m)^\.T[PQ]\n.*?(--[a-z-]+)", body)) for name, body in sections}
    assert documented == {command: options(command) - {"--config"} for command in commands()}


@pytest.mark.parametrize("page", ["nbmilter.8", "nbmilter.yaml.5"])
def test_the_man_pages_format_without_a_warning(page):
    done = subprocess.run(
        ["groff", "-man", "-Tutf8", "-ww", "-z", CHECKOUT / "docs" / page], capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")


def test_completion_offers_commands_options_and_choices():
    assert completions("") == ["--help", "--version", *commands()]
    assert completions("ex") == ["explain", "export"]
    assert set(completions("train", "--")) == options("train") | {"--help"}
    assert completions("classify", "--format", "j") == ["json"]


def test_completion_leaves_paths_to_bash():
    assert completions("train", "--ham", "") == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_its_heading(page):
    for path, anchor in re.findall(r"]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        text = (page.parent / path if path else page).read_text()
        headings = re.findall(r"(?m)^#+ (.*)", text.lower())
        assert anchor in ["", *(re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings)], path


def test_the_readme_lists_every_page():
    linked = re.findall(r"]\((docs/[^)#]+)\)", (CHECKOUT / "README.md").read_text().split("## Manual")[1])
    assert {CHECKOUT / path for path in linked} == set(CHECKOUT.glob("docs/*.md"))
