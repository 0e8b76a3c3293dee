import html.parser
import re

import pytest
from demo import made_up


@pytest.fixture
def mail(site):
    """Arguments that name 100 ham in a Maildir and 60 spam in an mbox."""
    ham = made_up.write_maildir(site.dir / "inbox", made_up.ham(100))
    return ["--ham", ham, "--spam", made_up.write_mbox(site.dir / "junk", made_up.spam(60))]


class Page(html.parser.HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


def test_splits_each_class_and_leaves_no_state(site, mail):
    [result] = site.json("evaluate", *mail)
    assert [result[key] for key in ("trained_ham", "trained_spam", "tested_ham", "tested_spam")] == [
        70,
        42,
        30,
        18,
    ]
    assert [row["folder"] for row in result["folders"]] == [str(site.dir / "inbox"), str(site.dir / "junk")]
    assert result["ranking_error"] < 0.05
    assert not site.state.exists()


def test_judges_newer_mail_by_older(site):
    def dated(word, year, count):
        date = f"1 Jan {year} 10:00:00 +0000"
        return [made_up.message(f"{year} {number}", word, Date=date) for number in range(count)]

    # The two words change sides, so a model of the past gets the future all wrong.
    ham = made_up.write_folder(site.dir / "ham", dated("beta", 2021, 12) + dated("alpha", 2020, 28))
    spam = made_up.write_folder(site.dir / "spam", dated("alpha", 2011, 12) + dated("beta", 2010, 28))
    site.configure(classifier="subject", threshold=0.5)
    [result] = site.json("evaluate", "--ham", ham, "--spam", spam)
    assert (result["ham_flagged"], result["spam_missed"], result["accuracy"]) == (12, 12, 0)


def test_the_store_gives_what_its_mail_gives_and_keeps_its_model(site, mail):
    site.run("train", *mail)
    before = site.status()["model"]
    [stored], [named] = site.json("evaluate", "--folds", 3), site.json("evaluate", "--folds", 3, *mail)
    assert (stored["tested_ham"], stored["tested_spam"], len(stored["folds"])) == (100, 60, 3)
    assert stored["folds"] == named["folds"]
    assert site.status()["model"] == before


def test_separate_test_mail_gets_the_verdicts_of_classify(site, mail):
    site.configure(classifier="subject", prior=0.3, threshold=0.6).run("train", *mail)
    ham = made_up.write_folder(site.dir / "new-ham", made_up.ham(150, seed=1))
    spam = made_up.write_folder(site.dir / "new-spam", made_up.spam(150, seed=1))
    flagged = [row for row in site.json("classify", ham) if row["verdict"] == "spam"]
    missed = [row for row in site.json("classify", spam) if row["verdict"] == "ham"]
    worst = (
        sorted(flagged, key=lambda row: -row["score"])[:2] + sorted(missed, key=lambda row: row["score"])[:2]
    )
    assert missed

    for training in ([], mail):
        [result] = site.json("evaluate", *training, "--test-ham", ham, "--test-spam", spam, "--mistakes", 2)
        assert (result["ham_flagged"], result["spam_missed"]) == (len(flagged), len(missed))
        assert [row["source"] for row in result["mistakes"]] == [row["source"] for row in worst]


def test_no_training_message_is_tested(site, mail):
    delivered = [b"Delivered-To: user@example.test\n" + text for text in made_up.ham(5)]
    ham = made_up.write_folder(site.dir / "test", delivered + made_up.ham(3, seed=1))
    [result] = site.json("evaluate", *mail, "--test-ham", ham)
    assert (result["tested_ham"], result["duplicates"], result["recall"]) == (3, 5, None)
    assert "no mail is left to test" in site.run("evaluate", *mail, "--test-ham", mail[1], status=65).stderr


def test_recommended_lines_work_in_the_config(site, mail):
    arguments = [*mail, "--folds", 2, "--classifier", "logistic"]
    text = site.run("evaluate", *arguments, "--max-ham-loss", "5%").stdout
    lines = text.partition("logistic, thresholds\n")[2]
    assert re.findall(r"(?m)^(\w+): ", lines) == ["threshold", "reject_threshold"]
    site.config.write_text(site.config.read_text() + lines)
    assert site.json("evaluate", *arguments)[0]["ham_flagged"] <= 1


def test_too_little_ham_gets_no_recommendation(site, mail):
    text = site.run("evaluate", *mail, "--max-ham-loss", "0.1%").stdout
    assert "Too little ham" in text
    assert "30 were tested and it takes 2995" in text
    assert "threshold:" not in text
    supported = re.search(r"--max-ham-loss (\S+%)", text)[1]
    assert site.json("evaluate", *mail, "--max-ham-loss", supported)[0]["advice"]["enough_ham"]


@pytest.mark.threads
def test_all_classifiers_on_one_page_where_mail_stays_text(site, mail):
    subject = "<script>alert(1)</script> lottery winner prize"
    folder = site.dir / "<img src=x>"
    made_up.write_folder(folder, [made_up.message("winner lottery prize claim", subject + "\x1b[2J")])
    spam = made_up.write_folder(site.dir / "new-spam", made_up.spam(10, seed=1))
    report = site.dir / "report.html"
    tested = ["--test-ham", folder, "--test-spam", spam]
    text = site.run("evaluate", *mail, *tested, "--classifier", "all", "--report", report).stdout
    assert re.search(r"fused +occurrence +subject +logistic\n", text)
    assert subject in text
    assert "\x1b" not in text

    page = Page(report)
    assert subject in page.text
    assert folder.name in page.text
    assert "sender@example.org" in page.text
    assert re.search(r"Made by nbmilter on \d{4}-\d\d-\d\d\s+Of 1 wanted messages", page.text)
    assert page.text.count("0.95 (this test)") == 4
    assert not page.tags & {"script", "img", "link"}
    assert not page.attributes & {"src", "href"}
    titles = ("ROC curve", "Scores", "Calibration", "Likelihoods")
    assert [page.text.count(title) for title in titles] == [1, 4, 4, 2]
    assert report.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--max-ham-loss", "0.1"], "such as 0.1%"),
        (["--threshold", "90"], "between 0 and 1"),
        (["--folds", "3", "--test-ham", "."], "--folds picks its own test mail"),
    ],
)
def test_wrong_options_are_named(site, mail, arguments, cause):
    assert cause in site.run("evaluate", *mail, *arguments, status=64).stderr


def test_too_little_mail_says_how_much_it_takes(site, mail):
    spam = made_up.write_folder(site.dir / "few", made_up.spam(20))
    error = site.run("evaluate", *mail[:2], "--spam", spam, status=65).stderr
    assert "70 and 14 are left to train on, and a model takes 20 of each" in error


def test_own_ham_with_spam_from_elsewhere_gets_no_score(site, mail):
    foreign = [text.replace(b"@example.test", b"@elsewhere.example") for text in made_up.spam(60, 1)]
    mixed = [*mail[:3], made_up.write_mbox(site.dir / "public", foreign)]
    shown = site.run("evaluate", *mixed).stdout
    assert "different places" in shown
    assert re.search(r"Accuracy +-", shown)
    [result] = site.json("evaluate", *mixed)
    assert (result["different_places"], result["ranking_error"]) == (True, None)

    for shown in (site.run("train", *mixed).stdout, site.run("status").stdout):
        assert "different places" in shown
        assert "%" not in shown
    [status] = site.json("status")
    assert (status["different_places"], status["held_out_error"]) == (True, None)

    assert "different places" not in site.run("train", *mail).stdout
