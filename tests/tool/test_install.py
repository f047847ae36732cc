# SPDX-License-Identifier: BSD-3-Clause
"""ompi-hotfix install and uninstall, when all goes well."""
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from support import install, jobs
from tool_support import (BUILD, OLDER_VERSION, PLUGIN_FILES, PROBE, REPORT, VERSION, Copy,
                          fails_with, leaking_pmix_file, ompi_path, plain_job, plugin_directories,
                          script, status, succeeds, tool)

BASIC = {**REPORT, "OMPI_MCA_coll": "self,basic,libnbc"}
pmix_leaks = pytest.mark.releases("5.0" if leaking_pmix_file() else "0")


@pytest.mark.brief
def test_install_fixes_plain_jobs_and_uninstall_restores_every_byte(sandbox, copy):
    planned = succeeds(copy("install", "--dry-run")).stdout.splitlines()
    sandbox.assert_untouched()

    done = succeeds(jobs.run(["sh", "-c", 'umask 077; exec "$0" install --ompi "$1"', copy.tool,
                              ompi_path("prefix")], fixed=False)).stdout.splitlines()
    assert [f"would {line}" for line in done[:len(planned)]] == planned
    changes = sandbox.changes()
    kept = set(sandbox.store.glob("kept-*"))
    assert len(kept) == len(PLUGIN_FILES)
    assert set(changes) == {*kept, sandbox.store, sandbox.record,
                            *filter(None, [leaking_pmix_file()]),
                            *(sandbox.components / name for name in PLUGIN_FILES)}
    assert all(mode & 0o044 == 0o044 for mode, *_ in changes.values())

    assert f"\nbuild {BUILD}\n" in sandbox.record.read_text()

    shutil.rmtree(copy.plugins)
    job = jobs.reproduce(3, "inter_scatter_wait", 1, fixed=False, env=BASIC)
    job.assert_fixed_by("inter_scatter_wait")
    assert "would remove" in succeeds(tool("uninstall", "--dry-run")).stdout
    assert sandbox.changes() == changes

    succeeds(tool("uninstall"))
    sandbox.assert_untouched()
    assert "not installed" in succeeds(tool("uninstall")).stdout


def test_observes_then_repairs_and_uninstall_undoes_both(sandbox, tmp_path):
    log = tmp_path / "the log#1"
    succeeds(tool("install", "--observe", "--log", log))
    assert log.stat().st_mode & 0o7777 == 0o1733
    assert "Nothing needs to change" in succeeds(tool("install", "--keep-mode")).stdout
    found = status()
    assert found["active"] and found["setting_problems"] == []
    assert (found["mode"], found["log"]) == ("observe", str(log))
    states = {fix["state"] for fix in found["fixes"]}
    assert "observing" in states and "active" not in states

    said = succeeds(tool("install")).stdout
    assert "turns on repair" in said and "fixes active" in said and f"logged in {log}" in said
    # The tool's own jobs have left no line, so the directory goes too.
    succeeds(tool("uninstall"))
    sandbox.assert_untouched()
    assert not log.exists()


@pytest.mark.once
def test_a_log_that_only_root_can_write_is_named(sandbox, tmp_path):
    log = tmp_path / "log"
    log.mkdir(0o755)
    fails_with("other users' jobs cannot write there", tool("install", "--log", log))
    sandbox.assert_untouched()
    log.chmod(0o1733)
    succeeds(tool("install", "--log", log))
    log.chmod(0o755)
    [problem] = status()["setting_problems"]
    assert "other users' jobs cannot write there" in problem


@pytest.mark.once
def test_a_mode_that_another_line_outranks_is_taken_back(home):
    settings = home / ".openmpi/mca-params.conf"
    succeeds(tool("install", "--user", "--log", "SYSLOG"))
    before = settings.read_text() + "hotfix_mode = repair"
    settings.write_text(before)
    job = fails_with("hotfix_mode = repair, and not observe",
                     tool("install", "--user", "--observe", "--log", home / "log"))
    assert "also set on line 1" in job.stderr and "hotfix_log = syslog" in before
    assert sorted(settings.read_text().splitlines()) == sorted(before.splitlines())
    assert not (home / "log").exists()
    succeeds(tool("uninstall", "--user"))
    assert files_in(home) == {settings.name: "hotfix_mode = repair"}


@pytest.mark.once
def test_repeats_and_upgrades(sandbox, older):
    succeeds(older("install"))
    found = status()
    assert found["active"] and found["plugin_version"] == OLDER_VERSION
    assert OLDER_VERSION in found["notes"][0]

    assert "upgrade" in succeeds(tool("install")).stdout
    found = status()
    assert (found["plugin_version"], found["notes"]) == (VERSION, [])

    changes = sandbox.changes()
    assert "Nothing needs to change" in succeeds(tool("install")).stdout
    assert sandbox.changes() == changes
    succeeds(tool("uninstall"))
    sandbox.assert_untouched()


@pytest.mark.once
def test_puts_back_plugins_that_were_copied_by_hand(sandbox, older):
    shutil.copy(older.plugins / PLUGIN_FILES[0], sandbox.components)
    shutil.copy(install.PLUGINS / PLUGIN_FILES[1], sandbox.components)
    before = sandbox.changes()
    assert succeeds(tool("install")).stdout.count("save and replace") == 2
    succeeds(tool("uninstall"))
    assert sandbox.changes() == before


@pytest.mark.once
def test_uninstall_keeps_the_admins_files(sandbox):
    succeeds(tool("install"))
    own, changed = sandbox.store / "notes", sandbox.components / PLUGIN_FILES[0]
    own.write_text("mine")
    changed.write_bytes(changed.read_bytes() + b"patched")
    assert str(changed) in status()["notes"][0]
    assert f"did not write it: {changed}" in succeeds(tool("uninstall")).stdout
    assert set(sandbox.changes()) == {own, sandbox.store, changed}


@pmix_leaks
def test_mends_pmix_again_after_its_upgrade_and_keeps_later_edits(sandbox):
    settings = leaking_pmix_file()
    original = settings.read_text()
    succeeds(tool("install"))
    settings.write_text(original)
    found = status()
    assert not found["active"] and "did not look there" in found["notes"][0]

    succeeds(tool("install"))
    settings.write_text(f"# before\n{settings.read_text()}# after\n")
    succeeds(tool("uninstall"))
    assert settings.read_text() == f"# before\n{original}# after\n"


def test_user_install_needs_no_write_access(sandbox, home):
    sandbox.make_read_only()
    succeeds(tool("install", "--user"))
    assert plugin_directories(plain_job()) == {home / ".openmpi/components"}
    assert "--user" in succeeds(tool("uninstall")).stdout
    succeeds(tool("uninstall", "--user"))
    assert list(home.iterdir()) == []


@pmix_leaks
def test_user_install_keeps_the_users_parameters(home):
    settings = home / ".openmpi/mca-params.conf"
    settings.parent.mkdir()
    (home / "dotfile").write_text("hotfix_disable = inter_scatter_wait")
    settings.symlink_to(home / "dotfile")
    succeeds(tool("install", "--user"))
    assert plain_job(REPORT).states("inter_scatter_wait") == {"off"}
    settings.write_text(settings.read_text() + "\nlater = 1\n")
    succeeds(tool("uninstall", "--user"))
    assert settings.is_symlink()
    assert settings.read_text() == "hotfix_disable = inter_scatter_wait\nlater = 1\n"


@pytest.mark.once
def test_user_install_into_an_odd_home(tmp_path):
    home = tmp_path / "a b%41'\té"
    home.mkdir()
    for verb in ("install", "uninstall"):
        succeeds(tool(verb, "--user", env={"HOME": home}))
    assert list(home.iterdir()) == []


@pytest.mark.once
@pytest.mark.releases("4.1,5.0")
def test_a_job_on_the_first_release_outlives_upgrade_and_uninstall(first_tool, sandbox, tmp_path):
    python = install.mpi4py_python() or jobs.lacking("this install has no mpi4py")
    succeeds(tool("install", program=first_tool))
    assert sandbox.record.read_text().startswith("ompi-hotfix-record 1\n")
    program = tmp_path / "job.py"
    program.write_text(f"""if True:
        import subprocess, time
        from mpi4py import MPI
        world = MPI.COMM_WORLD
        for verb in ("install", "uninstall"):
            if world.rank == 0:
                subprocess.run(["{install.TOOL}", verb], check=True, env={jobs.environment()!r})
            done = world.Ibarrier()
            while not done.Test():
                time.sleep(0.1)
        inter = world.Split(world.rank).Create_intercomm(0, world, 1 - world.rank)
        got = inter.scatter([7], root=MPI.ROOT if world.rank == 0 else 0)
        print("PASS" if world.rank == 0 or got == 7 else "WRONG")""")
    job = jobs.mpirun(2, python, program, fixed=False, env=BASIC)
    job.assert_fixed_by("inter_scatter_wait")
    added = re.search(r"^The upgrade adds: (.*)\nThe upgrade loses: no fix$", job.stdout, re.M)[1]
    assert "tuned_rules_order" in added and "inter_scatter_wait" not in added
    sandbox.assert_untouched()


@pytest.mark.thorough
@pytest.mark.parametrize("option", ["--purge", "--shared"])
def test_jobs_start_throughout(sandbox, older, tmp_path, option):
    both = script(tmp_path / "both", f"""
        (for round in 1 2 3; do
            {older.tool} install && {install.TOOL} install &&
                {install.TOOL} uninstall {option} || exit
        done) &
        while kill -0 $! 2>/dev/null; do
            mpirun --oversubscribe --bind-to none -n 2 {PROBE} || exit
        done
        wait $!""")
    job = succeeds(jobs.run([both], fixed=False, limit=900))
    assert plugin_directories(job) == {sandbox.components}
    succeeds(tool("uninstall", "--purge"))
    sandbox.assert_untouched()


@pytest.mark.once
def test_two_installs_at_once(sandbox, older, tmp_path):
    both = script(tmp_path / "both", f"{older.tool} install & {install.TOOL} install && wait $!")
    assert "waiting for another" in succeeds(jobs.run([both], fixed=False)).stderr
    succeeds(tool("uninstall"))
    sandbox.assert_untouched()


@pytest.mark.once
def test_admins_who_share_an_install_through_a_group(sandbox):
    group = 64000
    with tempfile.TemporaryDirectory() as name:
        place = Path(name)
        place.chmod(0o777)
        older, newer = Copy(place / "older").make_older(), Copy(place / "newer")

        def as_user(user, *command):
            return jobs.run(["setpriv", f"--reuid={user}", "--regid=65534", f"--groups={group}",
                             *command], env={"HOME": place, "TMPDIR": place}, fixed=False)

        assert "--user" in fails_with("Permission denied", as_user(1, older.tool, "install")).stderr
        if leaking_pmix_file():  # which only root could edit
            leaking_pmix_file().write_text("")
        os.chown(sandbox.components, -1, group)
        sandbox.components.chmod(0o2775)
        before = sandbox.changes()
        succeeds(as_user(1, older.tool, "install"))
        assert "upgrade" in succeeds(as_user(2, newer.tool, "install")).stdout
        succeeds(as_user(1, older.tool, "uninstall"))
        assert sandbox.changes() == before


def files_in(home):
    return {path.name: path.read_text() for path in home.rglob("*") if path.is_file()}


@pytest.mark.once
@pytest.mark.parametrize("upgrade", [False, True])
def test_reads_a_record_of_format_1(format_1, home, upgrade):
    written = (format_1 / "record").read_text().splitlines()[1:]
    if upgrade:
        succeeds(tool("install", "--user"))
        assert not (format_1.parent / "mca_coll_retired.so").exists()
        kept = {line for line in written if line.split()[0] not in ("version", "plugin")}
        assert kept < set((format_1 / "record").read_text().splitlines())
    succeeds(tool("uninstall", "--user"))
    assert files_in(home) == {"mca_pml_sync.so": "found there",
                              "100%.conf": "mca_base_component_path = /x\n"}


@pytest.mark.once
@pytest.mark.parametrize("ending", ["  \n", "\t\r\n", "\n  \n"])
def test_reads_a_record_that_an_editor_has_saved(format_1, home, ending):
    record, created = format_1 / "record", home / "ends in a blank "
    created.mkdir()
    record.write_text("\ufeff" + record.read_text().replace("\nend", f"\ndirectory {created}\nend")
                      .replace("\n", ending))
    succeeds(tool("uninstall", "--user"))
    assert files_in(home) == {"mca_pml_sync.so": "found there",
                              "100%.conf": "mca_base_component_path = /x\n"}
    assert not created.exists()


@pytest.mark.once
def test_says_that_our_line_stays_once_the_user_has_changed_it(format_1, home):
    settings = home / ".openmpi/mca-params.conf"
    settings.write_text(settings.read_text().replace("USER_DEFAULT", "USER_DEFAULT:/mine"))
    assert f"stays in {settings}" in succeeds(tool("uninstall", "--user")).stderr
    assert settings.read_text().endswith("= SYSTEM_DEFAULT:USER_DEFAULT:/mine\n")


@pytest.mark.once
@pytest.mark.parametrize("old, new, complaint", [
    ("record 1", "record 3", "has format 3"), ("ompi-hotfix-record", "", "is damaged"),
    ("record 1", "record 1x", "its first line"), ("end\n", "", "is damaged"),
    (" mca_pml_sync", " ../mca_pml_sync", "cannot understand"),
    ("version", "colour", 'cannot understand "colour')])
def test_leaves_a_record_that_it_cannot_read(format_1, home, old, new, complaint):
    record = format_1 / "record"
    record.write_text(record.read_text().replace(old, new))
    before = files_in(home)
    for verb in ("install", "uninstall"):
        fails_with(complaint, tool(verb, "--user"))
    assert files_in(home) == before


@pytest.mark.once
@pytest.mark.parametrize("text", [
    b"a = 1\nNAME = /x\nb = 2\n", b"NAME=/x", b"a = 1\r\n\t NAME\t= /x \r\n", b"--mca NAME /x\n",
    b"\xef\xbb\xbfNAME = /x\n", b"# caf\xe9\n# NAME = /y\nNAME = /x\nNAME = /z\nNAME_too = 1\n"])
def test_edits_of_parameter_files_are_exactly_undone(tmp_path, text):
    text = text.replace(b"NAME", b"mca_base_component_path")
    path = tmp_path / "file.conf"
    path.write_bytes(text)
    path.chmod(0o640)
    os.link(path, tmp_path / "package cache")

    def edit(*verbs):
        for verb in verbs:
            subprocess.run([install.BUILD / "job-edit-parameters", verb, path], check=True)
        return path.read_bytes()

    commented = edit("comment", "comment")
    assert [line.startswith(b"#ompi-hotfix") for line in commented.splitlines()
            ] == [b"/x" in line or b"/z" in line for line in text.splitlines()]
    assert commented.endswith(b"\n")
    assert (tmp_path / "package cache").read_bytes() == text
    assert edit("uncomment") == text
    assert edit("prepend", "prepend").count(b"USER_DEFAULT") == 1
    assert edit("observe", "observe").count(b"hotfix_") == 2
    assert edit("unprepend", "repair") == text
    assert path.stat().st_mode & 0o777 == 0o640


@pytest.mark.once
def test_a_line_added_after_an_unended_one_stays_a_line(tmp_path):
    path = tmp_path / "file.conf"
    path.write_text("mca_base_component_path = /x")
    subprocess.run([install.BUILD / "job-edit-parameters", "comment", path], check=True)
    path.write_text(path.read_text() + "later = 1\n")
    subprocess.run([install.BUILD / "job-edit-parameters", "uncomment", path], check=True)
    assert path.read_text() == "mca_base_component_path = /x\nlater = 1\n"
