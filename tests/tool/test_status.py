# SPDX-License-Identifier: BSD-3-Clause
"""ompi-hotfix status."""
import json
import shlex

import pytest

from support import install, jobs
from tool_support import (BUILD, Copy, imitation_prefix, make_variable, ompi_path, script, status,
                          succeeds, tool)

FIX = "self_alltoallw_offsets"
CALL_UCX = ("ucx_dynamic_windows", "ucx_joined_jobs")


def with_plugins(*arguments, **env):
    return status(*arguments, env={**jobs.PLUGIN_PATH, **env})


def state_of(fix, found):
    [entry] = [entry for entry in found["fixes"] if entry["id"] == fix]
    return entry["state"], entry["reason"]


def test_stock_is_not_active():
    job = tool("status")
    assert job.status == 1 and "NOT ACTIVE" in job.stdout and "not installed" in job.stdout


def test_gives_each_fix_its_state():
    found = with_plugins()
    assert found["active"] and found["ompi_version"] == install.VERSION
    assert found["loaded_from"] == [str(install.PLUGINS)]
    assert (found["plugin_build"], found["mode"], found["log"]) == (BUILD, "repair", None)
    assert found["notes"] == found["setting_problems"] == []
    catalogue = json.loads(tool("list", "--json").stdout)["fixes"]
    assert [entry["id"] for entry in found["fixes"]] == [entry["id"] for entry in catalogue]
    for entry in catalogue:
        state, reason = state_of(entry["id"], found)
        if not install.release_in(",".join(entry["releases"])):
            assert state == "not-needed" and entry["releases"][0] in reason
        elif not entry["on_by_default"]:
            assert state == "not-in-use" or (state == "observing" and "hotfix_enable" in reason)
        elif entry["id"] in CALL_UCX and make_variable("BUILT_WITH_UCX") == "0":
            assert state == "off" and "without UCX" in reason
        elif state == "not-in-use":
            assert reason and entry["id"] != FIX
        elif entry["cannot_repair"]:
            assert state == "observing" and "never repairs" in reason
        elif entry["way"] == "the program's imports":
            assert state == "active" and "dlsym" in reason
        else:
            assert (state, reason) == ("active", None)


@pytest.mark.once
def test_text_names_the_mode_the_switch_and_bad_settings(home):
    (home / ".openmpi").mkdir()
    (home / ".openmpi/mca-params.conf").write_text(
        f"hotfix_disable = {FIX}  # not all\nhotfix_log = /nowhere\nhotfix_lgo = syslog\n")
    lines = succeeds(tool("run", "--observe", install.TOOL, "status",
                          env={"OMPI_MCA_hotfix_report": "loud"})).stdout.splitlines()
    assert {f"Build: {BUILD}", "Mode: observe", "Log: /nowhere"} < set(lines)
    assert lines[-1].startswith("OBSERVING: 0 on")
    rows = {line.split()[0]: line.split(maxsplit=2)[1:] for line in lines if line.startswith(" ")}
    assert rows[FIX] == ["off", "switched off by hotfix_disable"]
    assert rows["coll_mixed_types"] == ["observing"]
    assert all(len(row) == 2 for row in rows.values() if row[0] != "observing")
    name, value, directory = (line for line in lines if line.startswith("Setting: "))
    assert "mca-params.conf:3: there is no parameter hotfix_lgo" in name
    assert 'hotfix_report: "loud"' in value and "/nowhere: No such file" in directory


@pytest.mark.once
def test_plugins_that_are_silent_at_level_3(tmp_path):
    """As the first release's are."""
    launcher = launcher_with_wrapper(tmp_path, jobs.launcher(),
                                     "OMPI_MCA_hotfix_report=${OMPI_MCA_hotfix_report/3/0}")
    found = with_plugins("--launcher", launcher)
    assert found["active"] and state_of(FIX, found) == ("active", None)
    assert found["plugin_build"] is None and "an earlier build" in found["notes"][0]


@pytest.mark.once
def test_everything_off_is_not_active():
    assert "switched off" in with_plugins(OMPI_MCA_hotfix_disable="all")["problem"]


@pytest.mark.once
def test_an_excluded_plugin_is_not_active():
    found = with_plugins(OMPI_MCA_coll="^safebasic")
    assert not found["active"] and state_of(FIX, found)[0] == "not-loaded"


def launcher_with_wrapper(tmp_path, launcher, wrapper):
    rank = script(tmp_path / "rank", f'{wrapper}\nexec "$@"')
    words = shlex.join(map(str, launcher))
    return script(tmp_path / "launcher", f'exec {words} "$1" "$2" {rank} "${{@:3}}"')


@pytest.mark.once
def test_standing_down_has_a_reason(tmp_path):
    preload = install.BUILD / ".libs/other_layout.so"
    launcher = launcher_with_wrapper(tmp_path, jobs.launcher(),
                                     f"export GROW_CLASS=ompi_op_t_class LD_PRELOAD={preload}")
    found = with_plugins("--launcher", launcher)
    state, reason = state_of(FIX, found)
    assert not found["active"] and state == "stood-down" and "ompi_op_t takes" in reason
    assert state_of("freed_comm_error", found)[0] == "active"
    text = tool("status", "--launcher", launcher, env=jobs.PLUGIN_PATH).stdout
    assert text.count("ompi_op_t takes") == 1 and "--with-ompi-source" in text, text


@pytest.mark.once
def test_names_the_node_that_lacks_the_plugins(tmp_path):
    launcher = launcher_with_wrapper(
        tmp_path, jobs.launcher("1,1,1"),
        '[ "$(hostname)" != node2 ] || export OMPI_MCA_opal_mca_base_component_path=SYSTEM_DEFAULT')
    found = with_plugins("--launcher", launcher, "--ranks", 3)
    assert not found["active"] and found["nodes_without_plugins"] == ["node2"]


@pytest.mark.once
def test_a_job_that_fails_is_quoted_in_valid_json(tmp_path):
    launcher = script(tmp_path / "a b", r"""printf '%s "\\\t\001\377 é\n' "$1"; exit 3""")
    found = status("--launcher", f"'{launcher}' \"$HOME; x\"")
    assert "status 3" in found["problem"] and '$HOME; x "\\\t\x01\ufffd é' in found["problem"]


@pytest.mark.once
def test_from_an_odd_path(tmp_path):
    copy = Copy(tmp_path / "a=b c:\"d")
    succeeds(copy("run", copy.tool, "status"))


def test_uses_the_chosen_installs_launcher_and_library(tmp_path):
    prefix = imitation_prefix(tmp_path / "other", f"s|^path:libdir:.*|path:libdir:{tmp_path}/lib|")
    script(prefix / "bin/mpirun", f"""export LD_DEBUG=libs LD_DEBUG_OUTPUT={tmp_path}/loaded
           exec '{install.OMPI_BIN}/mpirun' "$@" """)
    real = (ompi_path("libdir") / "libmpi.so").resolve()
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/libmpi.so.40").write_bytes(real.read_bytes())
    found = with_plugins("--ompi", prefix, LD_LIBRARY_PATH=real.parent)
    assert found["active"]
    loaded = [line.split()[-1] for log in tmp_path.glob("loaded.*")
              for line in log.read_text().splitlines() if "calling init" in line]
    assert loaded.count(f"{tmp_path}/lib/libmpi.so.40") == 2
