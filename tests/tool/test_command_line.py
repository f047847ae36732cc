# SPDX-License-Identifier: BSD-3-Clause
"""Help, mistakes, the list of fixes, and the man page and completion that describe them."""
import re
import subprocess

import pytest

from support import install
from tool_support import fails_with, succeeds, tool

pytestmark = pytest.mark.once
VERBS = ["installs", "check", "run", "install", "status", "report", "uninstall", "list", "explain",
         "diagnose"]


def options_of(verb):
    return re.findall(r"^  (--[a-z-]+)", succeeds(tool(verb, "--help")).stdout, re.M)


def test_help_and_version():
    assert re.findall(r"^  (\w+) ", succeeds(tool("--help")).stdout, re.M) == VERBS
    assert tool("help", "run").stdout == tool("run", "-h").stdout != ""
    assert re.fullmatch(rf"ompi-hotfix \d+\.\d+\.\d+ for Open MPI {install.VERSION[:3]}\n"
                        r"build [0-9a-f]{16}\n",
                        succeeds(tool("--version")).stdout)


@pytest.mark.parametrize("arguments, complaint", [
    ([], "usage:"), (["instal"], 'no command "instal"'), (["run", "--"], "run needs a command"),
    (["install", "--dry"], "no option --dry"), (["uninstall", "--json"], "no option --json"),
    (["install", "--user=me"], "no option --user=me"), (["install", "/opt"], 'no argument "/opt"'),
    (["status", "--ompi"], "--ompi needs a value"), (["status", "--ompi="], "--ompi needs a value"),
    (["--ompi"], "needs a prefix"), (["status", "--ranks", "2x"], "a positive number"),
    (["check", "--launcher", "srun 'a"], "never closed"), (["check", "x"], 'no fix "x"'),
    (["install", "--observe", "--keep-mode"], "not both"),
    (["run", "--log", "/a$b", "true"], "cannot pass on"), (["install", "--log", "on"], "neither"),
    (["status", "-x"], "no option -x"), (["status", "--ran"], "no option --ran"),
    (["list", "--json", "--markdown"], "not both")])
def test_mistakes(arguments, complaint):
    fails_with(complaint, tool(*arguments), 2)


@pytest.mark.parametrize("verb", ["check", "run", "install", "status", "uninstall"])
def test_no_open_mpi(verb):
    fails_with("/nowhere is not an Open MPI install", tool("--ompi", "/nowhere", verb, *(
        ["true"] if verb == "run" else [])))
    if verb != "run":
        fails_with("no ompi_info on PATH", tool("run", "env", "PATH=/nowhere", install.TOOL, verb))


def test_a_failed_write_is_an_error():
    fails_with("No space left", tool("run", "sh", "-c", '"$0" list >/dev/full', install.TOOL))


def completions(*words):
    program = """source "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                 _ompi_hotfix; echo "${COMPREPLY[@]}" """
    return subprocess.check_output(
        ["bash", "-c", program, "bash", install.SOURCE / "tool/completion.bash", install.TOOL,
         *words], text=True).split()


def test_completion():
    assert completions("") == VERBS
    assert completions("check", "inter_scatter_w") == ["inter_scatter_wait"]
    assert completions("status", "--ompi", "/us") == ["/usr"]
    assert "printenv" in completions("run", "--", "printe")
    assert "printenv" in completions("run", "--log", "syslog", "--observe", "printe")
    assert "printenv" in completions("diagnose", "--limit", "5", "printe")
    assert "blocks_over_4g" in completions("explain", "blocks_over_")
    assert completions("diagnose", "--without", "blocks_over_") == []
    assert "syslog" in completions("install", "--log", "sysl")
    assert completions("report", "--fix", "a,inter_scatter_w") == ["a,inter_scatter_wait"]
    assert completions("report", "/etc/passwd")[0].startswith("/etc/passwd")
    for verb in VERBS:
        assert completions(verb, "--") == options_of(verb)


def test_the_man_page_has_every_verb_and_option():
    page = (install.SOURCE / "tool/ompi-hotfix.1").read_text().replace("\\-", "-")
    for verb in VERBS:
        assert f"\n.SS {verb}\n" in page
        assert all(option in page for option in options_of(verb))
