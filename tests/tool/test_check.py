# SPDX-License-Identifier: BSD-3-Clause
"""ompi-hotfix check. Most of these give it small tables of their own."""
import json
import os
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from support import cases, install, jobs
from tool_support import Copy, fails_with, script, succeeds, tool

FIX = "self_alltoallw_offsets"
DEFECT = f"{FIX} 1 basic,quick wrong|crash {FIX}"
WITHOUT_FIXES = '[ "$OMPI_MCA_hotfix_disable" = all ]'
KNOWN = "blocks_over_4g"
REACHED = "echo REACHED rank 0; echo REACHED rank 1"
ODD_NAME = "a b'\"$(x);*=%s:\\é\n-"
ACTED = f"echo 'ompi-hotfix: process rank=0 {FIX}=active:1 problem='"
PASSES = f"{ACTED}; echo PASS"


def set_table(copy, *lines):
    for table in copy.reproducers.glob("*.cases"):
        table.unlink()
    (copy.reproducers / "own.cases").write_text("\n".join(lines) + "\n")


def scripted(copy, name, text, fix="-", settings="", stated="-"):
    """The lines of a case whose launcher is this shell text."""
    script(copy.reproducers / name, text)
    return f"setting {name} @launcher={name} {settings}\n{fix} 2 quick,{name} {stated} {name}"


def fails(way, before=REACHED):
    """Shell text that ends as a reproducer does."""
    line = {"wrong": "WRONG", "hang": "HANG", "crash": "Signal: Aborted"}.get(way, "ERROR")
    return f"{{ {before}; echo {line}; echo FAILED rank 0: {way}; exit 1; }}"


def on_stock(failure, otherwise=PASSES):
    return f"{WITHOUT_FIXES} && {failure}; {otherwise}"


def results(job):
    return {case["name"].split()[0]: (case["without"], case["with"], case["result"])
            for case in json.loads(job.stdout)["cases"]}


def assert_shows_the_defect(job, name=FIX):
    [fix] = json.loads(succeeds(job).stdout)["fixes"]
    assert (fix["id"], fix["with"], fix["result"]) == (name, "pass", "fixed")
    assert fix["without"] == "wrong"
    assert "[1/1] fixed" in job.stderr


def test_shows_stock_even_when_the_plugins_are_installed(sandbox, home):
    succeeds(tool("install"))
    (home / ".openmpi").mkdir()
    (home / ".openmpi/mca-params.conf").write_text(f"hotfix_enable = {FIX}\n")
    before = sandbox.changes()
    assert_shows_the_defect(tool("check", "--json", FIX))
    assert sandbox.changes() == before


@pytest.mark.once
def test_needs_no_root_and_no_source_tree():
    with tempfile.TemporaryDirectory() as name:
        place = Path(name)
        place.chmod(0o777)
        copy = Copy(place / "copy")
        nobody = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
        assert_shows_the_defect(jobs.run(
            [*(nobody if os.geteuid() == 0 else []), copy.tool, "check", "--json", FIX],
            env={"HOME": place, "TMPDIR": place}, fixed=False))
        assert list(place.iterdir()) == [place / "copy"]


@pytest.mark.once
def test_uses_the_users_launcher(tmp_path):
    launcher = script(tmp_path / "launcher", f"""echo "$1" >>{tmp_path}/calls; shift
        mpirun --oversubscribe --bind-to none --tag-output "$@" """)
    forced = "inter_reduce_order"  # so it runs again under the site's settings
    assert_shows_the_defect(tool("check", "--json", "--launcher", f"{launcher} 'a $b'", forced),
                            forced)
    calls = (tmp_path / "calls").read_text().splitlines()
    assert len(calls) >= 5 and set(calls) == {"a $b"}


@pytest.mark.once
def test_judges_each_outcome(copy):
    set_table(
        copy,
        scripted(copy, "fixed", on_stock(fails("hang")), FIX, stated="3.0:crash;hang"),
        scripted(copy, "guard", on_stock(fails("wrong")), stated="pass|wrong"),
        scripted(copy, "idle", on_stock(fails("wrong"), "echo PASS"), FIX, stated="wrong"),
        scripted(copy, "healthy", "echo PASS"),
        scripted(copy, "broken", fails("crash"), FIX, stated="crash"),
        scripted(copy, "unready", "echo 'Signal: Aborted'; exit 1", FIX, stated="crash"),
        scripted(copy, "harmed", f"echo PASS; {WITHOUT_FIXES}"),
        scripted(copy, "unusable", "echo 'CANNOT RUN: no namespaces'; exit 77"),
        scripted(copy, "unprepared", "echo PASS", settings="@output=injected"),
        scripted(copy, "lacking", "echo PASS", settings="@component=osc/none"),
        scripted(copy, "elsewhere", "echo PASS", settings="@releases=3.0"),
        scripted(copy, "slow", "echo PASS").replace("quick,", ""))
    job = copy("check", "--json")
    assert job.status == 1 and json.loads(job.stdout)["cases_left_for_all"] == 1
    untried = (None, None, "not-tried")
    assert results(job) == {
        "fixed": ("hang", "pass", "fixed"), "idle": ("wrong", "pass", "unclear"),
        "healthy": ("pass", "pass", "not-seen"), "broken": ("crash", "crash", "not-fixed"),
        "harmed": ("pass", "error", "worse"), "guard": ("wrong", "pass", "fixed"),
        "unready": untried, "unusable": untried, "unprepared": untried, "lacking": untried}

    job = copy("check", "--all", env={"OMPI_MCA_hotfix_disable": FIX})
    assert "off        broken" in job.stderr and "off        fixed" in job.stderr
    assert "has no osc/none" in job.stdout and "no namespaces" in job.stdout
    assert "FAIL ONLY WITH the fixes:\n  harmed" in job.stdout and "slow" in job.stderr


@pytest.mark.once
def test_accepts_only_the_stated_failure_as_the_test_suite_does(copy):
    other_first = f"{REACHED}; echo FAILED rank 1: wrong"
    endings = {
        "stated": ("MPI_ERR_TYPE", fails("MPI_ERR_TYPE"), True),
        "aborted": ("crash", f"{{ {REACHED}; echo '[0] func:ompi_mpi_abort'; exit 1; }}", True),
        "silent": ("crash", f"{{ {REACHED}; exit 255; }}", True),
        "early": ("crash", "{ echo REACHED rank 0; exit 255; }", False),
        "class": ("MPI_ERR_RMA", fails("MPI_ERR_RMA_SYNC"), False),
        "way": ("wrong|crash", fails("hang"), False),
        "release": ("3.0:wrong", fails("wrong"), False),
        "unmarked": ("wrong", "{ echo WRONG; exit 1; }", False),
        "late": ("hang", fails("hang", "echo REACHED rank 0"), False),
        "second": ("hang", fails("hang", other_first), False)}
    set_table(copy, *(scripted(copy, name, on_stock(ending), FIX, stated=stated)
                      for name, (stated, ending, _) in endings.items()))
    found = results(succeeds(copy("check", "--json")))
    for name, (stated, ending, counts) in endings.items():
        assert found[name][2] == ("fixed" if counts else "unclear"), name
        case = cases.Case("own", FIX, "2", [], stated, [name])
        assert case.failed_as_stated(jobs.run(["sh", "-c", ending])) == counts, name


def table_rows(job):
    """The rows that check printed, by heading and id."""
    sections = (section.splitlines() for section in succeeds(job).stdout.split("\n\n"))
    return {heading.split()[0]: {row.split()[0]: " ".join(row.split()[1:]) for row in rows}
            for heading, *rows in filter(None, sections) if heading.endswith(":")}


@pytest.mark.once
def test_tells_own_settings_from_forced_ones_and_counts_known_defects():
    absent = "ucx_sessions" if install.release_in("4.1") else "overtaking_hint"
    asked = ["check", "truncated_receive", "forced_reduce_order", KNOWN, absent]
    job = tool(*asked, env={"OMPI_MCA_pml": "ob1"})
    rows = table_rows(job)
    assert rows["Fails"]["truncated_receive"] == "wrong pass fixed"
    assert rows["Fails"][KNOWN] == "wrong wrong known, and not fixed"
    assert rows["Failed"]["forced_reduce_order"] == "wrong pass fixed (forced-rings)"
    assert "not needed" in rows["Others:"][absent]
    assert "Defects found: 3. Fixed: 2. Not fixed: 1." in job.stdout
    assert "own settings: 2. Only when forced: 1. Not needed on this release: 1." in job.stdout

    job = tool("check", "--json", "forced_reduce_order", KNOWN, env=cases.variables("forced-rings"))
    found = json.loads(succeeds(job).stdout)
    assert [(row["result"], row["forced"]) for row in found["fixes"] + found["known"]] == [
        ("fixed", False), ("known", False)]


@pytest.mark.once
@pytest.mark.parametrize("parameter, value, row", [
    ("mode", "observe", "wrong pass off: this site only observes it"),
    ("observe", FIX, "wrong pass off: this site only observes it"),
    ("disable", FIX, "wrong wrong off")])
def test_a_fix_that_does_not_repair_is_not_counted_as_fixed(parameter, value, row):
    job = tool("check", FIX, env={f"OMPI_MCA_hotfix_{parameter}": value})
    assert table_rows(job)["Fails"] == {FIX: row}
    assert "Fixed: 0. Not fixed: 0. Fix switched off: 1." in job.stdout


@pytest.mark.once
def test_a_fix_gets_its_first_case_if_none_is_quick(copy):
    set_table(copy, *(scripted(copy, name, "echo PASS", FIX).replace("quick,", "")
                      for name in ("first", "second")), scripted(copy, "guard", "echo PASS"))
    assert list(results(copy("check", "--json"))) == ["guard", "first"]
    assert list(results(copy("check", "--json", "--all", FIX))) == ["first", "second"]


@pytest.mark.once
def test_a_slow_case_runs_only_if_its_fix_is_named(copy):
    set_table(copy, scripted(copy, "long", "echo PASS", FIX, "@limit=240").replace("quick,", ""),
              scripted(copy, "guard", "echo PASS"))
    assert list(results(copy("check", "--json"))) == ["guard"]
    assert list(results(copy("check", "--json", FIX))) == ["long"]


@pytest.mark.once
def test_spawns_on_a_machine_with_only_loopback():
    job = tool("check", "--json", "ucx_joined_jobs", env={"OMPI_MCA_btl_tcp_if_include": None})
    assert json.loads(succeeds(job).stdout)["fixes"][0]["with"] == "pass"


def stubborn(copy, tmp_path, limit):
    """A case that hangs, ignores SIGTERM, and has a process outside its session."""
    set_table(copy, scripted(copy, "stubborn", f"""{WITHOUT_FIXES} || {{ echo PASS; exit; }}
        trap '' TERM; touch litter "$OMPI_REPRODUCE_DIRECTORY/litter"; setsid sleep 600 &
        echo $$ $! >{tmp_path}/new; mv {tmp_path}/new {tmp_path}/pids; wait""",
                             FIX, f"@limit={limit} @files=1"))
    (tmp_path / "work").mkdir()
    return subprocess.Popen([copy.tool, "check", "--json"], stdout=subprocess.PIPE, text=True,
                            env={**jobs.environment(), "TMPDIR": str(tmp_path / "work")})


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def is_clean(tmp_path):
    alive = [pid for pid in (tmp_path / "pids").read_text().split() if Path("/proc", pid).exists()]
    return not alive and not list((tmp_path / "work").iterdir())


@pytest.mark.once
def test_survives_a_hang_and_cleans_up(copy, tmp_path):
    output = stubborn(copy, tmp_path, 3).communicate(timeout=120)[0]
    assert json.loads(output)["cases"][0]["without"] == "hang"
    assert is_clean(tmp_path)


@pytest.mark.once
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_cleans_up_when_stopped(copy, tmp_path, number):
    with stubborn(copy, tmp_path, 100) as process:
        wait_until((tmp_path / "pids").exists)
        process.send_signal(number)
        assert process.wait(60) == -number
    if number == signal.SIGKILL:
        wait_until(lambda: is_clean(tmp_path))
    assert is_clean(tmp_path)


@pytest.mark.once
@pytest.mark.parametrize("line, complaint", [
    (f"{FIX} 3 basic", "own.cases:2: a case needs"),
    (DEFECT.replace("basic", "basil"), 'own.cases:2: there is no setting "basil"'),
    (DEFECT.replace("crash", "crush"), 'own.cases:2: "wrong|crush" does not say how stock fails'),
    (f"x{DEFECT}", f'own.cases:2: there is no fix "x{FIX}"')])
def test_names_the_line_of_a_bad_table(copy, line, complaint):
    set_table(copy, "# a comment", line)
    fails_with(complaint, copy("check"))


def file_case(copy, text, room=1):
    set_table(copy, scripted(copy, "files", text, settings=f"@files={room}"))


@pytest.mark.once
def test_each_file_job_has_a_private_directory(copy, tmp_path):
    place = tmp_path / ODD_NAME
    place.mkdir()
    file_case(copy, f"""cd "$OMPI_REPRODUCE_DIRECTORY" && [ "$(stat -c %a .)" = 700 ] &&
        mkdir litter && printf '%s\\0' "$PWD" >>{tmp_path}/seen && echo PASS""")
    job = copy("check", "--json", "--dir", place)
    assert results(succeeds(job)) == {"files": ("pass", "pass", "not-seen")}
    seen = {Path(name) for name in (tmp_path / "seen").read_text().split("\0")[:-1]}
    assert len(seen) == 2 and {name.parent for name in seen} == {place}
    assert list(place.iterdir()) == []


@pytest.mark.once
def test_refuses_a_directory_that_will_not_do(copy, tmp_path):
    file_case(copy, "echo PASS", room=1 << 40)
    fails_with("missing\\x1b\": No such file", copy("check", "--dir", tmp_path / "missing\x1b"))
    fails_with("Not a directory", copy("check", "--dir", copy.tool))
    fails_with('cannot make files in "/proc"', copy("check", "--dir", "/proc"))
    fails_with(f"MiB free, and the cases need {1 << 40}", copy("check", "--dir", tmp_path))
    [case] = json.loads(copy("check", "--json").stdout)["cases"]
    assert case["result"] == "not-tried" and "see --dir" in case["detail"]


@pytest.mark.once
def test_a_directory_that_a_node_lacks_is_no_defect(copy, tmp_path):
    shared, local = tmp_path / ODD_NAME, tmp_path / "local"
    shared.mkdir()
    local.mkdir()
    node = script(tmp_path / "node", f"""[ "$OMPI_COMM_WORLD_RANK" = 0 ] ||
        exec unshare --mount sh -c 'mount -t tmpfs tmpfs {local} && exec "$@"' sh "$@"
        exec "$@" """)
    launcher = script(tmp_path / "launcher", f"""export TMPDIR={tmp_path}
        exec {copy.reproducers}/on-nodes 1,1 "$1" "$2" {node} "${{@:3}}" """)
    set_table(copy, "- 2 quick,files - idup_is_local")

    def case(*options):
        job = copy("check", "--json", "--launcher", launcher, *options, env={"TMPDIR": local})
        return json.loads(job.stdout)["cases"][0]
    unshared = case()
    assert unshared["result"] == "not-tried" and "--dir" in unshared["detail"]
    assert case("--dir", shared)["result"] == "not-seen"


@pytest.mark.once
def test_every_case_of_files_says_how_much_room_it_needs():
    assert [case.name for case in cases.ALL
            if case.plugin == "io" and "@files" not in case.directives] == []


@pytest.mark.once
def test_stops_if_no_job_can_start():
    fails_with("cannot run no-such-launcher", tool("check", "--launcher", "no-such-launcher"))


@pytest.mark.thorough
def test_the_quick_check_agrees_with_the_tables():
    found = json.loads(succeeds(tool("check", "--json", limit=600)).stdout)
    certain = {case.fix for case in cases.ALL
               if case.applies and "@quick" in case.directives and case.always_fails_on_stock}
    assert certain <= {fix["id"] for fix in found["fixes"]
                       if fix["result"] == "fixed" or "out of time" in (fix["detail"] or "")}
    assert found["ompi_version"] == install.VERSION


@pytest.mark.releases("5.0.11")
@pytest.mark.parametrize("site_setting", ["", "btl_tcp_if_exclude = sppp\n"],
                         ids=["no-list", "exclude-list"])
def test_tcp_cases_run_beside_an_interface_and_the_sites_list(home, tmp_path, site_setting):
    if not jobs.can_isolate():
        jobs.lacking("needs a network namespace")
    (home / ".openmpi").mkdir()
    (home / ".openmpi/mca-params.conf").write_text(site_setting)
    wired = script(tmp_path / "wired", """ip link add e0 type veth peer name e1 &&
        ip address add 192.0.2.9/24 dev e0 && ip link set e0 up && ip link set e1 up &&
        exec "$@" """)
    fix = "han_rank_order" if site_setting else "tcp_crossed_links"
    job = tool(install.TOOL, "check", "--json", fix, program=wired,
               env={"OMPI_MCA_btl_tcp_if_include": None})
    assert [found["result"] for found in json.loads(job.stdout)["fixes"]] == ["fixed"], str(job)
