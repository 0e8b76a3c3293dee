"""Mistakes on the command line."""

import os
import subprocess

import pytest
from harness.site import Site


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("trian --ham inbox", 'unknown command "trian"; the nearest is "train"'),
        ("help", "`nbmilter --help` lists them all"),
        ("help train", "the command comes first"),
        ("--config site.yaml status", "the command comes first"),
        ("train inbox", "`nbmilter train --help` lists the options"),
        ("explain --format xml", "`nbmilter explain --help` lists the options"),
    ],
)
def test_a_mistake_gets_advice(words, advice):
    done = subprocess.run([Site.program, *words.split()], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (os.EX_USAGE, "")
    assert advice in done.stderr
