# SPDX-License-Identifier: BSD-3-Clause
"""ompi-hotfix report, on logs that the tests write. tests/common/test_log.py has real jobs'."""
import csv
import gzip
import io
import json
import os
import shutil
import time
from pathlib import Path

import pytest

from support import install, log
from support.log import USER1, USER2, FIX, report, rows, run_report
from tool_support import fails_with, succeeds

pytestmark = pytest.mark.once
# What the first release with a log wrote. No later one may stop reading it.
FORMAT_1 = Path(__file__).with_name("log-format-1.jsonl").read_text()
LINES = FORMAT_1.splitlines()
ROWS = [("hit", FIX, "user1", 2), ("hit", "inter_split_type", "user2", 1),
        ("exposed", "coll_mixed_types", "user1", 1), ("exposed", "coll_mixed_types", "user2", 1)]


def event(**changes):
    return json.dumps({**json.loads(LINES[2]), **changes}) + "\n"


def skipped(found):
    return {kind: count for kind, count in found["skipped"].items() if count}


@pytest.fixture
def directory():
    with log.public_directory() as place:
        yield place / "log"


def leave(directory, uid, text):
    path = directory / f"{len(list(directory.iterdir()))}.jsonl"
    path.write_text(text)
    path.chmod(0o600)
    os.chown(path, uid, uid)
    return path


def test_format_1():
    found = report("-", text=FORMAT_1)
    assert (found["jobs"], found["first"], found["last"]) == (
        5, "2026-03-01T08:00:00Z", "2026-03-09T08:05:00Z")
    assert [(found[level]["jobs"], found[level]["unrepaired_jobs"])
            for level in ("hit", "exposed")] == [(3, 2), (1, 1)]
    assert rows(found) == ROWS and skipped(found) == {}
    wrong, crash, exposed = found["findings"]
    assert (wrong["consequence"], crash["consequence"]) == ("silent wrong data", "crash")
    assert wrong["programs"] == [{
        "user": "user1", "executable": "/home/user1/solver", "jobs": 2, "unrepaired_jobs": 1,
        "first": "2026-03-02T08:05:00Z", "last": "2026-03-09T08:05:00Z", "job_ids": ["110", "102"],
        "latest": {"node": "node2", "ompi": "4.1.4", "call": "MPI_Alltoallw",
                   "shape": "1 rank, displacements 0 and 8", "object": "/home/user1/solver",
                   "offset": "0x1a2b", "function": None, "source": None,
                   "unresolved": "the file is gone or unreadable"}}]
    assert crash["programs"][0]["executable"] == "/home/user2/météo"
    assert exposed["programs"][1]["job_ids"] == []


def test_the_example_in_the_docs():
    page = (install.SOURCE / "docs/log.md").read_text()
    shown = succeeds(run_report("--user", "user1", "--fix", FIX, "-", text=FORMAT_1)).stdout
    lines = [line for line in shown.splitlines() if "job" in line or "latest:" in line]
    assert len(lines) == 6 and all(f"{line}\n" in page for line in lines)


def test_the_order_and_repetition_of_lines_do_not_matter():
    assert report("-", text="\n".join(LINES[::-1] + LINES)) == report("-", text=FORMAT_1)


def test_wrong_data_comes_first_and_a_hit_is_no_exposure():
    text = "".join([*(event(run=str(run), fix="inter_split_type") for run in range(3)),
                    event(run="0", level="exposed"), event(run="0"),
                    event(run="1", level="exposed")])
    found = report("-", text=text)
    assert rows(found) == [("hit", FIX, "user1", 1), ("hit", "inter_split_type", "user1", 3),
                           ("exposed", FIX, "user1", 1)]
    assert (found["jobs"], found["hit"]["jobs"], found["exposed"]["jobs"]) == (3, 3, 0)
    assert found["findings"][1]["programs"][0]["job_ids"] == ["102"]


@pytest.mark.parametrize("options, jobs, wanted", [
    (["--since", "2026-03-04"], 2, [("hit", FIX, "user1", 1), ROWS[3]]),
    (["--since", "2026-03-09 09:05"], 1, [("hit", FIX, "user1", 1)]),
    (["--since", "2026-03-09T08:05:01Z"], 0, []),
    (["--user", "user2"], 2, [ROWS[1], ROWS[3]]),
    (["--user", f"{USER1}, user2"], 5, ROWS),
    (["--user", "root"], 0, []),
    (["--fix", FIX, "--fix", "inter_split_type"], 5, ROWS[:2]),
    (["--fix", "inter_scatter_wait"], 5, [])])
def test_choices(options, jobs, wanted):
    found = report(*options, "-", text=FORMAT_1, env={"TZ": "CET-1"})
    assert (found["jobs"], rows(found)) == (jobs, wanted)


def test_since_some_days_ago():
    text = "".join(event(run=str(hours), time=time.strftime(
        "%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - hours * 3600))) for hours in (1, 30, 200))
    assert [report("--since", age, "-", text=text)["jobs"] for age in ("12h", "7d")] == [1, 2]


@pytest.mark.parametrize("arguments, complaint, status", [
    ([], "needs the log's directory", 2), (["/nowhere"], "cannot read /nowhere: No such", 1),
    (["--json", "--csv", "-"], "not both", 2), (["--fix", "x", "-"], 'no fix "x"', 2),
    (["--user", "usr1", "-"], 'no user "usr1"', 2), (["--user", ",", "-"], "names nothing", 2),
    *((["--since", text, "-"], "--since needs", 2)
      for text in ("01-03-26", "03/01/2026", "2026-02-30", "7", "-7d"))])
def test_mistakes(arguments, complaint, status):
    assert fails_with(complaint, run_report(*arguments, text=FORMAT_1), status).stdout == ""


@pytest.mark.parametrize("save", [
    lambda line: f"Mar  1 08:00:00 node1 ompi-hotfix: {line}",
    lambda line: f"2026-03-01T08:00:00.123456+00:00 node1 ompi-hotfix[4242]: {line}",
    lambda line: f"<12>1 2026-03-01T08:00:00Z node1 ompi-hotfix - - - {line}",
    lambda line: json.dumps({"MESSAGE": line, "_UID": str(json.loads(line)["uid"])}),
    lambda line: f"\ufeff{line}\r\n",
    lambda line: json.dumps({**json.loads(line), "added": "later"}, sort_keys=True,
                            ensure_ascii=False)
], ids=["traditional", "rfc3339", "rfc5424", "journal", "windows", "rewritten"])
def test_saved_forms(save):
    assert report("-", text="\n".join(map(save, LINES))) == report("-", text=FORMAT_1)


def test_the_journal_knows_the_sender():
    entry = json.dumps({"MESSAGE": LINES[2], "_UID": str(USER2)})
    assert rows(report("-", text=entry)) == [("hit", FIX, str(USER2), 1)]


@pytest.mark.parametrize("kind, lines", [
    ("torn", [*(LINES[5][:length] for length in range(16, len(LINES[5]))), LINES[0] + LINES[1],
              LINES[0][:-1] + ',"uid":0}', event(time="yesterday"), event(uid=2**32),
              event(level="grazed"), event(run=None), event(call="\0"), event(ompi_hotfix=0)]),
    ("foreign", ["-- Boot 1f2e --", '{"a":1}', "[]", "{", "\0" * 9, "ompi-hotfix: standing down",
                 f"Mar  1 08:00:00 node1 sshd[1]: Invalid user {LINES[2]}"]),
    ("overlong", ["x" * 40000, event(shape="x" * 3000000)]),
    ("later_format", ['{"ompi_hotfix":2,"events":[{"fix":null}]}', event(ompi_hotfix=10)])])
def test_bad_lines_are_counted_and_cost_no_others(kind, lines):
    text = "".join(f"{line}\n" for line in [*LINES[:4], *lines, *LINES[4:]])
    found = report("-", text=text)
    assert (rows(found), skipped(found)) == (ROWS, {f"{kind}_lines": len(lines)})
    told = run_report("-", text=text).stderr
    assert (f"{len(lines)} {kind}" if kind != "later_format" else "later release") in told
    assert ("line 5 of standard input" in told) == (kind == "torn")


def test_what_is_no_log_does_not_pass_for_an_empty_one(tmp_path):
    (tmp_path / "syslog.2.gz").write_bytes(gzip.compress(FORMAT_1.encode()))
    fails_with("pipe it through zcat", run_report(tmp_path / "syslog.2.gz"))
    assert succeeds(run_report(tmp_path / "home")).stdout == "No jobs.\n"


def test_fixes_of_a_later_release():
    text = FORMAT_1 + event(fix="io_new") + event(fix="io_newer", consequence="flood")
    found = report("-", text=text)["findings"]
    assert [(finding["fix"], finding["consequence"]) for finding in found[1:4]] == [
        ("io_new", "silent wrong data"), ("inter_split_type", "crash"), ("io_newer", "unknown")]
    assert "has no such fix" in succeeds(run_report("--fix", "io_new", "-", text=text)).stdout


TEXT_FIELDS = ("job", "user", "executable", "fix", "ompi", "call", "shape", "object", "offset")


def test_text_cannot_steer_a_terminal():
    hostile = "\x1b]0;x\x07\r\n\x7f\x9b\u202e\U0001f600"
    line = event(**dict.fromkeys(TEXT_FIELDS, hostile))
    shown = succeeds(run_report("-", text=line)).stdout
    assert shown.count(r"\x1b]0;x\x07\x0d\x0a\x7f\u009b\u202e" "\U0001f600") == len(TEXT_FIELDS)
    assert shown.replace("\n", "").isprintable()
    assert rows(report("-", text=line)) == [("hit", hostile, hostile, 1)]


def table(text):
    output = succeeds(run_report("--csv", "-", text=text)).stdout
    return list(csv.DictReader(io.StringIO(output, newline="")))


def test_csv():
    found = table(FORMAT_1)
    assert [(row["level"], row["fix"], row["user"], int(row["jobs"])) for row in found] == ROWS
    assert [found[0][key] for key in ("all_jobs", "job_ids", "shape")] == [
        "5", "110 102", "1 rank, displacements 0 and 8"]


@pytest.mark.parametrize("text, cell", [
    ('=HYPERLINK("x")', '\'=HYPERLINK("x")'), ("+1", "'+1"), ("-1", "'-1"), ("@A1", "'@A1"),
    (" =1", " '=1"), ("\t=1", r"\x09=1"), ("a;=1", "a;'=1"), ("a-b", "a-b")])
def test_cells_stay_text(text, cell):
    [row] = table(event(**dict.fromkeys(TEXT_FIELDS, text)))
    assert {row[key] for key in ("job_ids", "user", "executable", "fix", "call", "shape")} == {cell}


def test_a_long_list_is_cut_until_it_is_asked_for():
    text = "".join(event(run=str(run), executable=f"/p{run}") for run in range(103))
    assert "and 93 more" in succeeds(run_report("-", text=text)).stdout
    shown = succeeds(run_report("--fix", FIX, "-", text=text)).stdout
    assert (shown.count("user1, /p"), shown.count("not looked up")) == (103, 3)


@pytest.mark.parametrize("wildcard", [False, True], ids=["directory", "wildcard"])
def test_the_user_is_the_owner_of_the_file(directory, wildcard):
    leave(directory, USER1, event())
    leave(directory, USER2, event() + "Mar  1 08:00:00 node1 ompi-hotfix: " + event(run="2", uid=0))
    # The second user links to a file of root's, after managing to leave a line in it.
    (directory.parent / "roots").write_text(event(run="3"))
    os.link(directory.parent / "roots", directory / "second-name")
    (directory / "link").symlink_to(directory.parent / "roots")
    os.mkfifo(directory / "fifo")
    for name in ("link", "fifo"):
        os.lchown(directory / name, USER2, USER2)
    os.truncate(leave(directory, USER2, ""), 2**40)

    found = report(*(directory.iterdir() if wildcard else [directory]))
    assert rows(found) == [("hit", FIX, str(USER2), 2), ("hit", FIX, str(USER1), 1),
                           ("hit", FIX, "root", 1)]
    assert skipped(found) == {"other_entries": 2, "overlong_lines": 1}
    assert found["misnamed_lines"] == 3


def test_a_user_sees_only_their_own_jobs(directory):
    leave(directory, USER2, event(run="2", uid=USER2))
    as_user1 = [*log.as_user(USER1), shutil.copy(install.TOOL, directory.parent)]
    fails_with("denied; read a shared log as root", run_report(directory, program=as_user1))
    directory.chmod(0o777)
    assert "any user can remove" in run_report(directory).stderr
    directory.chmod(0o1777)
    fails_with("could not be read: 1", run_report(directory, program=as_user1))
    leave(directory, USER1, event())
    found = report(directory, program=as_user1)
    assert (rows(found), skipped(found)) == ([("hit", FIX, "user1", 1)], {"unreadable_files": 1})


def test_a_caller_that_is_no_file_is_not_opened(directory):
    os.mkfifo(directory.parent / "fifo")
    leave(directory, USER2, event(object=str(directory.parent / "fifo")))
    [finding] = report(directory)["findings"]
    assert finding["programs"][0]["latest"]["unresolved"] == "the file is gone or unreadable"
