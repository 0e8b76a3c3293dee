"""The three textbook classifiers, and `terms`."""

import csv
import io
import math
import re

import pytest
from demo import made_up
from harness.waiting import wait_for


@pytest.mark.parametrize("classifier", ["occurrence", "subject", "logistic"])
def test_tags_mail_behind_postfix_and_reloads_its_prior(new_site, postfix, classifier):
    site = new_site(classifier=classifier, threshold=0.5, socket_mode="0666")
    site.train(100, 100)
    daemon = site.serve()
    mta = postfix(site.address)
    ham = made_up.message("meeting agenda minutes budget review", "meeting agenda minutes budget")
    spam = made_up.message("winner lottery prize claim jackpot", "winner lottery prize claim")
    assert b"\nX-Spam: No\n" in mta.deliver(ham)
    assert b"\nX-Spam: Yes\n" in mta.deliver(spam)

    score = site.classify(spam)["score"]
    assert site.json("explain", stdin=spam)[0]["score"] == pytest.approx(score)
    assert "lotter" in site.run("explain", stdin=spam).stdout
    site.configure(prior=0.2)
    daemon.reload()
    wait_for(lambda: "reloaded" in daemon.log, "the reload")
    tagged = re.search(rb"score=(\S+)", mta.deliver(spam))
    assert float(tagged[1]) == pytest.approx(score + math.log(0.2 / 0.8), abs=0.001)


@pytest.fixture
def counted(new_site):
    """A store of too few messages for a model, which `terms` does not need."""
    site = new_site(classifier="occurrence")
    spam = [made_up.message(text) for text in ("cash cash cash cash prize", "prize now", "prize", "now")]
    html = made_up.message("<p>team</p>", Content_Type="text/html")
    site.train([html, made_up.message("team =cmd(1)"), made_up.message("notes")], spam, status=None)
    return site


def test_terms_gives_frequency_density_and_occurrence(counted):
    assert counted.json("terms", "--class", "spam") == [
        {"term": "prize", "frequency": 3, "density": 3 / 9, "occurrence": 0.75},
        {"term": "now", "frequency": 2, "density": 2 / 9, "occurrence": 0.5},
        {"term": "cash", "frequency": 4, "density": 4 / 9, "occurrence": 0.25},
    ]
    assert counted.run("terms", "--top", 1).stdout.split("\n")[1].split() == [
        "prize",
        "3",
        "0.333333",
        "0.750000",
    ]


@pytest.mark.parametrize(
    ("key", "order"),
    [("frequency", "cash prize now"), ("density", "cash prize now"), ("term", "cash now prize")],
)
def test_terms_sorts(counted, key, order):
    assert [row["term"] for row in counted.json("terms", "--sort", key)] == order.split()


@pytest.mark.parametrize("classifier", ["fused", "logistic"])
def test_terms_lists_the_words_of_any_classifier(counted, classifier):
    first = counted.json("terms", "--class", "ham", "--classifier", classifier)
    assert {row["term"]: row["occurrence"] for row in first}["team"] == 2 / 3


def test_csv_holds_no_formula(counted):
    counted.configure(
        classifier="logistic", logistic_remove_punctuation=False, logistic_replace_numbers=False
    )
    text = counted.run("terms", "--class", "ham", "--format", "csv").stdout
    assert [row["term"] for row in csv.DictReader(io.StringIO(text))] == ["team", "'=cmd(1)", "note"]


def test_structures_are_counted_by_class(counted):
    rows = [(row["class"], row["structure"], row["count"]) for row in counted.json("terms", "--structures")]
    assert rows == [("ham", "text/plain", 2), ("ham", "text/html", 1), ("spam", "text/plain", 4)]


def test_terms_of_an_empty_store_says_what_to_do(site):
    done = site.run("terms", status=None)
    assert done.returncode != 0
    assert "nbmilter train" in done.stderr
