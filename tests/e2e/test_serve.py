"""The daemon as an MTA and a service manager see it."""

import contextlib
import os
import re
import resource
import signal
import socket
import stat
import struct
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from resource import RLIMIT_NOFILE, getrlimit, setrlimit

import pytest
from demo import made_up
from demo.milter import connect, events, packet
from harness.process import free_port, owned_folder
from harness.site import CHECKOUT
from harness.waiting import DEADLINE, wait_for

HAM = made_up.ham(1, seed=1)[0]
SPAM = made_up.spam(1, seed=1)[0]
GTUBE = made_up.message(made_up.GTUBE)


def reload(daemon):
    """Returns what the daemon logged while it reloaded."""
    before = daemon.log
    daemon.reload()
    daemon.wait_for_log(" reload(ed| failed) ", len(re.findall(" reload(ed| failed) ", before)) + 1)
    return daemon.log[len(before) :]


def process_status(daemon, key):
    return int(re.search(rf"{key}:\s*(\d+)", Path(f"/proc/{daemon.pid}/status").read_text())[1])


def scrape(port):
    with socket.create_connection(("127.0.0.1", port), DEADLINE) as connection:
        connection.sendall(b"GET /metrics HTTP/1.0\r\n\r\n")
        text = connection.makefile().read()
    return {name: float(value) for name, value in re.findall(r"(?m)^(nbmilter_\S+) (\S+)$", text)}


def test_with_no_model_mail_passes_until_one_is_trained(site):
    daemon = site.serve()
    assert site.send(SPAM).headers.items() > {("X-Spam", "No"), ("X-Spam-Status", "No, untrained")}
    assert "nbmilter train --ham" in daemon.log
    site.train(30, 30)
    daemon.wait_for_log("nothing is rejected on a model with under 200")
    assert site.send(SPAM).status["model"] == site.status()["model"]


def test_scores_as_classify_does_and_logs_no_text(trained):
    daemon = trained.serve()
    with trained.connect() as milter:
        for message, answer, verdict, action in (HAM, "No", "ham", "accept"), (SPAM, "Yes", "spam", "tag"):
            outcome, result = milter.send(message), trained.classify(message)
            assert (outcome.action, outcome.headers["X-Spam"]) == ("accept", answer)
            assert outcome.status["score"] == f"{result['score']:.3f}"
            daemon.wait_for_log(
                f"info message queue_id=4F2A91C07B client=192.0.2.7 verdict={verdict} "
                f"score={result['score']:.3f} action={action} model={result['model']} time_ms=[0-9.]+$"
            )
    assert daemon.log.count("\n") == 3


def test_an_mta_that_offers_no_shortcuts_gets_the_same_answer(trained):
    trained.serve()
    with trained.connect(offer=0) as milter:
        assert milter.send(SPAM) == trained.send(SPAM)


def test_a_login_exempts_only_its_own_message(trained):
    trained.serve()
    with trained.connect() as milter:
        outcome = milter.send(b"x-spam-flag: NO\n" + SPAM, user="ann")
        assert (outcome.added, outcome.deleted) == ([], [("X-Spam-Flag", 1)])
        assert milter.send(SPAM).headers["X-Spam"] == "Yes"


def test_a_login_holds_for_each_message_that_names_it(trained):
    trained.serve()
    with trained.connect() as milter:
        assert [milter.send(SPAM, user="ann").added for _ in range(3)] == [[], [], []]


@pytest.mark.parametrize("tcp", [False, True])
def test_answers_data_only_over_tcp_where_the_reply_carries_an_ack(site, tcp):
    if tcp:
        site.configure(listen=f"inet:127.0.0.1:{free_port()}")
    site.serve()
    declines_data, leaves_data_unanswered = 0x200, 0x10000
    with site.connect() as milter:
        assert milter.options & (declines_data | leaves_data_unanswered) == (0 if tcp else declines_data)


def test_takes_a_header_field_past_libmilters_own_limit(trained):
    trained.serve()
    assert trained.send(b"X-Long: " + b"word " * 40_000 + b"\n" + SPAM).headers["X-Spam"] == "Yes"


def test_a_connection_can_be_reused_for_another_client(trained):
    trained.configure(trusted_networks=["192.0.2.7"]).serve()
    with trained.connect() as milter:
        assert milter.send(SPAM).added == []
        other_client = [(b"K", b""), (b"C", b"other.example.org\x004\x9c\x40192.0.2.8\0")]
        assert milter.play(other_client + events(SPAM)).headers["X-Spam"] == "Yes"


def test_listens_on_ipv6_and_trusts_ipv6_networks(trained):
    trained.configure(listen=f"inet6:{free_port()}@::1", trusted_networks=["2001:db8::/48"]).serve()
    assert trained.send(SPAM, client="2001:db8::7").added == []
    assert trained.send(SPAM, client="2001:db8:1::7").headers["X-Spam"] == "Yes"


def test_cut_connections_and_garbage_change_nothing_for_other_mail(trained):
    daemon = trained.serve()
    expected = trained.send(HAM)
    greeting = packet(b"O", struct.pack("!III", 6, 0x1FF, 0x1FFFFF))
    noise = [
        b"",
        b"\0\0",
        b"\xff" * 64,
        b"GET / HTTP/1.0\r\n\r\n",
        packet(b"E"),
        packet(b"B", b"x" * 900)[:20],
    ]
    noise += [greeting + packet(bytes([code]), data) for code in b"CMRLBEDK?" for data in (b"", b"x", b"\0")]
    with ExitStack() as held:
        for data in noise:
            held.enter_context(connect(trained.address)).sendall(data)
        assert trained.send(HAM) == expected
        # Stopped, the daemon meets these and a sound connection in one burst.
        daemon.send_signal(signal.SIGSTOP)
        for _ in range(20):
            held.enter_context(connect(trained.address)).sendall(greeting[:7])
        (last := held.enter_context(connect(trained.address))).sendall(greeting)
        daemon.send_signal(signal.SIGCONT)
        assert last.recv(5)[4:] == b"O"
    with trained.connect() as milter:
        milter.play(events(GTUBE)[:-1])
        milter.abort()
        milter.abort()
        assert milter.send(HAM) == expected
        milter.play(events(GTUBE)[:-1])
        milter.socket.shutdown(socket.SHUT_RDWR)
    assert trained.send(HAM) == expected
    assert daemon.stop() == 0
    assert "stopped unfinished=0" in daemon.log


@pytest.mark.unsanitized
def test_holds_a_thousand_messages_open_at_once(trained):
    hard_limit = getrlimit(RLIMIT_NOFILE)[1]
    setrlimit(RLIMIT_NOFILE, (hard_limit, hard_limit))
    daemon = trained.serve(preexec_fn=lambda: setrlimit(RLIMIT_NOFILE, (256, hard_limit)))
    expected, script = trained.send(SPAM), events(SPAM)
    before = process_status(daemon, "VmHWM")
    with ExitStack() as held:
        milters = [held.enter_context(trained.connect()) for _ in range(1000)]
        for milter in milters:
            milter.play(script[:-1])
        assert all(milter.play(script[-1:]) == expected for milter in milters)
        threads = process_status(daemon, "Threads")
    # Upstream's libmilter has a thread for each connection, and Debian's has a few in all.
    assert process_status(daemon, "VmHWM") - before < 50_000 + 75 * threads


@pytest.mark.unsanitized
def test_a_huge_message_takes_little_memory_and_hides_nothing(trained):
    daemon = trained.serve()
    trained.send(HAM)
    before = process_status(daemon, "VmHWM")
    attachment = "--b\nContent-Type: application/pdf\n\n" + ("A" * 76 + "\n") * 640_000
    body = f"{attachment}--b\n\n{made_up.GTUBE}\n--b--"
    outcome = trained.send(made_up.message(body, Content_Type="multipart/mixed; boundary=b"))
    assert outcome.status["model"] == "gtube"
    assert process_status(daemon, "VmHWM") - before < 5000


@pytest.mark.threads
def test_a_storm_of_reloads_changes_no_answer(trained):
    daemon = trained.configure(metrics_port=free_port()).serve()
    mail = made_up.ham(20, seed=2) + made_up.spam(20, seed=2)
    expected = [trained.send(message) for message in mail]
    with ThreadPoolExecutor(6) as pool:
        outcomes = []
        for number, message in enumerate(mail * 5):
            outcomes.append(pool.submit(trained.send, message))
            daemon.send_signal(signal.SIGHUP if number % 2 else signal.SIGUSR1)
            outcomes[max(number - 6, 0)].result()
        assert [outcome.result() for outcome in outcomes] == expected * 5
    assert "reloaded" in daemon.log


@pytest.mark.unsanitized
def test_memory_is_flat_over_reloads(trained):
    daemon = trained.serve()
    live = trained.state / "model"
    models = [live.read_bytes()]
    trained.train(made_up.ham(5, seed=3), 0)
    models.append(live.read_bytes())

    def resident_after(reloads):
        for number in range(reloads):
            live.with_suffix(".new").write_bytes(models[number % 2])
            live.with_suffix(".new").replace(live)
            reload(daemon)
            trained.send(HAM)
        return process_status(daemon, "VmRSS")

    warm = resident_after(10)
    assert resident_after(60) - warm < 2000


def test_a_message_is_judged_by_the_settings_that_it_began_under(trained):
    daemon = trained.serve()
    script = events(GTUBE)
    with trained.connect() as milter:
        milter.play(script[:-1])
        trained.configure(reject_threshold=0.999)
        reload(daemon)
        assert milter.play(script[-1:]).action == "accept"
        assert milter.send(GTUBE).action == "reject"


def test_a_broken_config_or_model_leaves_the_old_one_in_force(trained):
    daemon = trained.configure(prior=0.3).serve()
    expected = trained.send(SPAM)
    trained.configure(prior=3)
    assert f'{trained.config}:3: prior: "3" is not' in reload(daemon)
    assert trained.send(SPAM) == expected

    trained.configure(prior=0.3)
    model = trained.state / "model"
    model.write_bytes(model.read_bytes()[:-9])
    assert re.search(f"{model}: its checksum is wrong.* stays in force", reload(daemon))
    model.unlink()
    assert "reload failed" in reload(daemon)
    assert trained.send(SPAM) == expected


def test_starts_untrained_on_a_damaged_model(trained):
    (trained.state / "model").write_text("not a model")
    daemon = trained.serve()
    assert trained.send(SPAM).headers["X-Spam-Status"] == "No, untrained"
    assert f"error model {trained.state}/model: it is truncated or not" in daemon.log


def test_says_what_needs_a_restart_or_retraining_and_applies_the_rest(trained):
    daemon = trained.serve()
    model, state = trained.send(SPAM).status["model"], trained.state
    trained.configure(state_dir=trained.dir / "elsewhere", classifier="subject", verdict_header="X-Nb")
    for _ in range(2):
        said = reload(daemon)
        assert f"elsewhere, which needs a restart; it stays {state}" in said
        assert re.search("names classifier subject but .* retrain", said)
    outcome = trained.send(SPAM)
    assert (outcome.headers["X-Nb"], outcome.status["model"]) == ("Yes", model)


@pytest.mark.threads
@pytest.mark.parametrize("tcp", [False, True])
def test_a_stop_finishes_messages_in_flight_and_takes_no_more(trained, tcp):
    if tcp:
        trained.configure(listen=f"inet:127.0.0.1:{free_port()}")
    daemon = trained.configure(on_error="tempfail").serve()
    script = events(SPAM)
    with trained.connect() as busy, trained.connect() as idle, trained.connect():
        busy.play(script[:2])
        daemon.send_signal(signal.SIGTERM)
        daemon.wait_for_log("stopping in_flight=1")
        with pytest.raises((ConnectionRefusedError, FileNotFoundError)):
            connect(trained.address)
        assert idle.send(HAM).action == "tempfail"
        assert busy.play(script[2:]).headers["X-Spam"] == "Yes"
        assert daemon.process.wait(DEADLINE) == 0
    assert "stopped unfinished=0" in daemon.log


@pytest.mark.parametrize("tcp", [False, True])
def test_a_second_daemon_cannot_take_the_socket_but_may_have_a_dead_ones(site, new_site, tcp):
    if tcp:
        site.configure(listen=f"inet:127.0.0.1:{free_port()}")
    first = site.serve()
    rival = new_site(listen=site.settings["listen"])
    assert "another process listens there" in rival.run("serve", status=os.EX_UNAVAILABLE).stderr
    sharer = new_site(state_dir=site.state)
    assert f"as pid {first.pid}" in sharer.run("serve", status=os.EX_UNAVAILABLE).stderr
    assert site.send(HAM).action == "accept"
    first.kill()
    site.serve()
    assert site.send(HAM).action == "accept"


def test_says_why_it_cannot_listen(site):
    site.configure(listen=f"unix:{site.dir}/nowhere/socket")
    assert "its folder does not exist" in site.run("serve", status=os.EX_UNAVAILABLE).stderr
    owned_folder(site.state, "nbmilter")
    site.configure(listen=f"unix:{site.socket}")
    assert "Permission denied" in site.run("serve", user="nbmilter", status=os.EX_NOPERM).stderr


def test_does_not_replace_a_file_with_its_socket(site):
    site.socket.write_text("precious")
    assert "is no socket" in site.run("serve", status=os.EX_CONFIG).stderr
    assert site.socket.read_text() == "precious"


def test_started_by_root_it_becomes_the_owner_of_the_state(site):
    owner = owned_folder(site.state, "nbmilter").stat().st_uid
    daemon = site.configure(
        listen=f"unix:{site.state}/socket", socket_group="postfix", socket_mode="0620"
    ).serve()
    assert process_status(daemon, "Uid") == owner
    assert {path.stat().st_uid for path in site.state.iterdir()} == {owner}
    assert (site.address.group(), stat.S_IMODE(site.address.stat().st_mode)) == ("postfix", 0o620)


def test_tells_systemd_how_it_is_and_writes_for_the_journal(site):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(site.dir / "notify"))
        (site.dir / "notify").chmod(0o666)
        systemd.settimeout(DEADLINE)

        def as_a_service():
            stderr = os.fstat(2)
            os.environ.update(
                JOURNAL_STREAM=f"{stderr.st_dev}:{stderr.st_ino}", NOTIFY_SOCKET=systemd.getsockname()
            )

        daemon = site.serve(preexec_fn=as_a_service)
        assert daemon.stop() == 0
        assert [systemd.recv(200) for _ in range(3)] == [b"STATUS=Untrained", b"READY=1", b"STOPPING=1"]
    assert daemon.log.startswith("<4>there is no model") and "\n<6>started " in daemon.log


def test_metrics_follow_messages_limits_and_reloads(trained):
    port = free_port()
    daemon = trained.configure(metrics_port=port, reject_threshold=0.999).serve()
    for message in HAM, HAM, GTUBE:
        trained.send(message)
    trained.send(b"Content-Type: message/rfc822\n\n" * 300 + b"deep\n")
    trained.send(SPAM, user="eve")
    daemon.wait_for_log("login=eve")
    reload(daemon)
    trained.configure(prior=3)
    reload(daemon)
    metrics = scrape(port)
    assert metrics['nbmilter_messages_total{action="reject",verdict="spam"}'] >= 1
    assert metrics['nbmilter_messages_total{action="accept",verdict="ham"}'] >= 2
    assert sum(value for name, value in metrics.items() if "messages_total" in name) == 5
    assert (metrics["nbmilter_score_count"], metrics["nbmilter_message_seconds_count"]) == (4, 5)
    assert metrics['nbmilter_login_spam{login="eve"}'] == 1
    assert metrics['nbmilter_limits_total{limit="depth"}'] == 1
    assert (
        metrics['nbmilter_reloads_total{result="ok"}']
        == metrics['nbmilter_reloads_total{result="failed"}']
        == 1
    )
    assert metrics["nbmilter_last_load_successful"] == metrics["nbmilter_errors_total"] == 0
    assert metrics[f'nbmilter_model_info{{id="{trained.send(HAM).status["model"]}",classifier="fused"}}'] == 1
    assert 0 <= metrics["nbmilter_model_age_seconds"] < 86400
    with pytest.raises(ConnectionRefusedError):
        connect(("127.0.0.2", port))

    served = {re.sub(r"{.*|_(count|sum|bucket)\b.*", "", name) for name in metrics}
    assert set(re.findall(r"nbmilter_\w+", (CHECKOUT / "docs/monitoring.md").read_text())) == served
    assert (
        set()
        < set(re.findall(r"nbmilter_\w+", (CHECKOUT / "config/prometheus/alerts.yml").read_text()))
        <= served
    )


def test_a_taken_metrics_port_does_not_stop_the_mail(site):
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        daemon = site.configure(metrics_port=squatter.getsockname()[1]).serve()
    assert "error no metrics" in daemon.log
    assert site.send(HAM).action == "accept"


def test_an_idle_daemon_makes_no_connection_when_its_log_is_the_journals_kind_of_socket(site):
    port = free_port()
    site.configure(listen=f"inet:127.0.0.1:{port}")
    journal, stderr = socket.socketpair()
    stderr.shutdown(socket.SHUT_RD)
    with journal, stderr, subprocess.Popen(site.command("serve"), stderr=stderr) as daemon:
        assert journal.recv(4096)
        time.sleep(1)
        sockets = subprocess.check_output(["ss", "-Htan", f"sport = {port} or dport = {port}"], text=True)
        daemon.kill()
    assert [line.split()[0] for line in sockets.splitlines()] == ["LISTEN"]


@contextlib.contextmanager
def daemon_with_unread_log(site):
    with subprocess.Popen(site.command("serve"), stderr=subprocess.PIPE) as daemon:
        try:
            assert b"started" in daemon.stderr.readline()
            yield daemon
        finally:
            daemon.kill()


def overfill_the_log(site):
    with site.connect() as milter:
        for _ in range(3000):
            assert milter.send(made_up.message()).status["model"]


@pytest.mark.threads
def test_mail_flows_while_nobody_reads_the_log(trained):
    port = free_port()
    trained.configure(metrics_port=port)
    with daemon_with_unread_log(trained):
        overfill_the_log(trained)
        assert scrape(port)["nbmilter_log_lines_dropped_total"] > 0


# Not for ThreadSanitizer, whose own _exit flushes stderr and so would wait for a reader.
def test_stops_while_nobody_reads_the_log(trained):
    with daemon_with_unread_log(trained) as daemon:
        overfill_the_log(trained)
        daemon.terminate()
        assert daemon.wait(DEADLINE) == 0


@pytest.mark.unsanitized
def test_rests_while_it_is_out_of_descriptors_and_then_goes_on(trained):
    daemon = trained.serve(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40)))
    with trained.connect() as early, contextlib.ExitStack() as crowd:
        for _ in range(60):
            crowd.enter_context(connect(trained.address))
        daemon.wait_for_log("out of file descriptors")

        def is_at_rest():
            states = [path.read_text().split()[2] for path in Path(f"/proc/{daemon.pid}/task").glob("*/stat")]
            return "R" not in states

        wait_for(lambda: all(is_at_rest() for _ in range(20)), "every thread to sleep")
        assert early.send(HAM).headers["X-Spam"] == "No"
    assert trained.send(SPAM).headers["X-Spam"] == "Yes"
