# SPDX-License-Identifier: BSD-3-Clause
"""The tarballs of scripts/release, as an admin gets them. packaging/test builds and tests them."""
import json
import os
import re
import shutil
import tempfile
from pathlib import Path

import pytest

from package_support import NAME, SCRIPTS, binary_tarball, call, prefix_of, printed_path, unpacked
from sandbox import Sandbox
from support import install, jobs
from support.log import as_user
from tool_support import PLUGIN_FILES, REPORT, VERSION, ompi_path, status, succeeds, tool

pytestmark = [pytest.mark.once, pytest.mark.thorough]
IN_ROOT = install.SOURCE / "tests/support/in_root.sh"
ADMIN = 65534
MACHINES = {"x86_64": "X86-64", "aarch64": "AArch64"}
GLIBC = r"lib(c|dl|m|pthread|rt)\.so\.\d|ld-linux.*"
# Each has a short case that fails on every stock release.
SAMPLE = ["self_alltoallw_offsets", "truncated_receive", "rdma_attach_limit"]
ON_PRETEND_NODES = "han_rank_order"
# The emulator has no process_vm_readv.
WITHOUT_CMA = ["OMPI_MCA_btl_vader_single_copy_mechanism=emulated", "OMPI_MCA_smsc=^cma"]
# It refuses a socket option of btl/tcp, which the first needs. The second moves gigabytes.
NOT_EMULATED = ("window_without_component", "coll_large_totals")


def assert_portable(path, architecture):
    elf = call(*"readelf --wide --file-header --dynamic --version-info --relocs".split(), path)
    assert re.search(rf"Type: +DYN.*\n +Machine:.*{MACHINES[architecture]}", elf), path
    assert not re.search(r"\((RPATH|RUNPATH)\)|\bR_\w+_COPY", elf), path
    allowed = GLIBC if path.parent.name == "bin" else rf"{GLIBC}|lib(open_)?mpi\.so\.40"
    libraries = re.findall(r"\(NEEDED\).*\[(.*)\]", elf)
    assert "libc.so.6" in libraries and all(re.fullmatch(allowed, name) for name in libraries), path
    versions = re.findall(r"Name: (\S+) +Flags", elf)
    assert versions and all(re.fullmatch(r"GLIBC_2[.\d]+", name) for name in versions), path
    assert max(install.numbers(name[len("GLIBC_"):]) for name in versions) <= (2, 17), path


@pytest.mark.parametrize("architecture", MACHINES)
def test_files_need_only_glibc_2_17(release, tmp_path, architecture):
    tarball = binary_tarball(release, architecture)
    assert f"{tarball.name}: OK" in call("sha256sum", "--check", "SHA256SUMS", cwd=release)
    top = unpacked(tarball, tmp_path)
    sets = list(top.glob("lib/ompi-hotfix/[0-9].[0-9]"))
    assert {"4.1", "5.0"} <= {directory.name for directory in sets}
    for directory in [*sets, top / "lib/ompi-hotfix"]:
        assert sorted(path.name for path in directory.glob("mca_*.so")) == PLUGIN_FILES
    assert "hereby granted" in (top / "share/doc/ompi-hotfix/LICENSE.jansson").read_text()

    cache = printed_path(SCRIPTS / "toolchain", architecture).parent
    for path in filter(Path.is_file, top.glob("[bl]*/**/*")):
        content = path.read_bytes()
        if content.startswith(b"\x7fELF"):
            assert_portable(path, architecture)
        elif content.startswith(b"#!"):
            assert re.match(rb"#!/bin/(ba)?sh\n", content) and b"python" not in content, path
        for place in (cache, install.SOURCE, f"{tempfile.gettempdir()}/ompi-hotfix.", "feedstock"):
            assert os.fsencode(place) not in content, path


def test_second_build_is_the_same(release, tmp_path):
    """It starts from the first one's source tarball, in another place and environment."""
    source = unpacked(release / f"{NAME}.tar.gz", tmp_path)
    names = call("tar", "-tf", binary_tarball(release))
    series = set(re.findall(r"/lib/ompi-hotfix/(\d\.\d)/", names))
    options = [word for number in series for word in ("--series", number)]
    for architecture in MACHINES:
        options += ["--arch", architecture] * binary_tarball(release, architecture).exists()
    call("sh", "-c", 'umask 077 && exec "$@"', "sh", source / "scripts/release", *options,
         tmp_path / "second", TZ="Asia/Tokyo", TMPDIR=str(tmp_path), CPPFLAGS="-DNDEBUG")
    assert (tmp_path / "second/SHA256SUMS").read_text() == (release / "SHA256SUMS").read_text()


@pytest.fixture
def admins_home():
    """No other user may enter tmp_path."""
    with tempfile.TemporaryDirectory(prefix="admin") as directory:
        os.chown(directory, ADMIN, ADMIN)
        yield Path(directory)


@pytest.fixture
def overlay(tmp_path):
    box = Sandbox(tmp_path / "sandbox")
    yield box
    box.close()


def on_this_machine(home):
    """A PATH with only what tar and the launchers of the cases call."""
    (home / "bin").mkdir()
    for program in "env gzip hostname ip ln mkdir mktemp id realpath rm sh tar unshare".split():
        (home / "bin" / program).symlink_to(shutil.which(program))
    return as_user(ADMIN), home / "bin"


def on_glibc_2_17(home, prefix, root):
    """A machine with nothing but that glibc, Open MPI and a static BusyBox."""
    [libraries] = printed_path(SCRIPTS / "toolchain", "x86_64").glob("*/sysroot/lib64")
    assert (libraries / "ld-linux-x86-64.so.2").resolve().name == "ld-2.17.so"
    shutil.copytree(libraries, root / "lib64", symlinks=True, ignore=shutil.ignore_patterns("*.a"))
    packages = printed_path(SCRIPTS / "debian-unpack", "bookworm", "amd64", "busybox-static")
    (root / "bin").mkdir()
    for program in "env gzip sh tar".split():
        shutil.copy(packages / "bin/busybox", root / "bin" / program)
    enter = ["chroot", f"--userspec={ADMIN}:{ADMIN}", root]
    return [IN_ROOT, root, prefix, home, "--", *enter], "/bin"


def admins_commands(wrapper, path, home):
    def run(*command, limit=300):
        # Open MPI 4.1 does not start unless it finds some agent for other nodes. In a chroot, the
        # PMIx of 5.0.3 may choose an impossible address for its shared memory.
        settings = [f"PATH={path}", f"HOME={home}", "OMPI_MCA_plm_rsh_agent=sh",
                    "PMIX_MCA_gds=hash", "REPRODUCE_STALL=40", "UCX_MEM_MMAP_HOOK_MODE=reloc"]
        return jobs.run([*wrapper, "/bin/env", "-i", *settings, *command], fixed=False, limit=limit)
    return run


def assert_all_fixed(job, fixes):
    cases = json.loads(succeeds(job).stdout)["cases"]
    assert {case["fix"] for case in cases if case["result"] == "fixed"} == set(fixes), str(job)


def assert_none_stands_down(found):
    assert [fix for fix in found["fixes"] if fix["state"] in ("stood-down", "not-loaded")] == []


@pytest.mark.parametrize("version, old_glibc", [
    ("4.1.1", True), ("4.1.6", False), ("5.0.3", True), ("5.0.11", False)])
def test_admin_unpacks_and_installs(release, overlay, admins_home, tmp_path, version, old_glibc):
    """The admin owns Open MPI's directories, and has no root, compiler, Python or network."""
    prefix, home = prefix_of(f"conda-{version}"), admins_home
    overlay.cover(prefix)
    for directory in ("lib/openmpi", "etc"):
        os.chown(prefix / directory, ADMIN, ADMIN)
    before = overlay.changes()
    machine = on_glibc_2_17(home, prefix, tmp_path / "root") if old_glibc else on_this_machine(home)
    run = admins_commands(*machine, home)
    succeeds(run("tar", "-C", home, "-xzf", shutil.copy(binary_tarball(release), home)))

    def as_admin(command, *arguments):
        program = home / f"{NAME}-linux-x86_64/bin/ompi-hotfix"
        return succeeds(run(program, command, "--ompi", prefix, *arguments))

    fixes = SAMPLE + [ON_PRETEND_NODES] * (version == "5.0.11")
    assert_all_fixed(as_admin("check", "--json", *fixes), fixes)
    as_admin("install")
    found = json.loads(as_admin("status", "--json").stdout)
    assert (found["ompi_version"], found["loaded_from"]) == (version, [f"{prefix}/lib/openmpi"])
    assert_none_stands_down(found)
    as_admin("uninstall")
    assert overlay.changes() == before


def test_a_user_of_the_first_release_adds_another_series(first_tool, release, tmp_path, home):
    """0.1.0 put its plugins where the loaders go now, and its record names no series."""
    top = unpacked(binary_tarball(release), tmp_path)
    ours, old_series = top / "bin/ompi-hotfix", install.VERSION[:3]
    new_series, new_release = ("5.0", "5.0.11") if old_series == "4.1" else ("4.1", "4.1.6")
    prefixes = {old_series: ompi_path("prefix"), new_series: prefix_of(f"conda-{new_release}")}

    def job_on(series, env=None):
        prefix = prefixes[series]
        program = top / "libexec/ompi-hotfix" / series / "reproduce"
        return jobs.run([prefix / "bin/mpirun", "--oversubscribe", "-n", 3, "env",
                         f"LD_LIBRARY_PATH={prefix}/lib", program, "inter_scatter_wait", 1],
                        env={"OMPI_MCA_coll": "self,basic,libnbc", **(env or {})}, fixed=False)

    def assert_fixed_in_silence(series):
        job_on(series, REPORT).assert_fixed_by("inter_scatter_wait")
        assert succeeds(job_on(series)).stderr == ""

    def for_user(command, series):
        return succeeds(tool(command, "--user", "--ompi", prefixes[series], program=ours)).stdout

    succeeds(tool("install", "--user", program=first_tool))
    assert "The upgrade" not in for_user("install", new_series)
    for series in prefixes:
        assert_fixed_in_silence(series)
    assert "The upgrade adds: " in for_user("install", old_series)
    for series, prefix in prefixes.items():
        assert_fixed_in_silence(series)
        assert status("--ompi", prefix, program=ours)["plugin_version"] == VERSION
    for_user("uninstall", new_series)
    assert_fixed_in_silence(old_series)
    for_user("uninstall", old_series)
    assert list(home.iterdir()) == []


def test_set_for_6_0(release, tmp_path):
    program = unpacked(binary_tarball(release), tmp_path) / "bin/ompi-hotfix"
    call(SCRIPTS / "with-install", "debian-unstable", "true")

    def on_6_0(*arguments):
        return tool("debian-unstable", program, *arguments, program=SCRIPTS / "with-install")

    assert_all_fixed(on_6_0("check", "--json", *SAMPLE), SAMPLE)
    found = json.loads(succeeds(on_6_0("run", "--", program, "status", "--json")).stdout)
    assert found["ompi_version"].startswith("6.0")
    assert_none_stands_down(found)


@pytest.mark.parametrize("plugin", [name[len("mca_"):].split("_")[0] for name in PLUGIN_FILES])
@pytest.mark.parametrize("suite", ["bookworm", "trixie"])
def test_quick_cases_on_emulated_aarch64(release, tmp_path, suite, plugin):
    emulator = printed_path(SCRIPTS / "debian-unpack", "trixie", "amd64", "qemu-user")
    root = tmp_path / "root"
    call("cp", "-a", printed_path(SCRIPTS / "debian-unpack", suite, "arm64", "openmpi-bin", "bash",
                                  "dash", "coreutils"), root)
    tool = unpacked(binary_tarball(release, "aarch64"), root / "opt") / "bin/ompi-hotfix"
    run = admins_commands([IN_ROOT, root, "--", install.SOURCE / "tests/support/with_aarch64.sh",
                           emulator / "usr/bin/qemu-aarch64", "chroot", root], "/usr/bin", "/tmp")
    fixes = [name for name, fix in install.catalogue().items()
             if fix.plugin == plugin and name not in NOT_EMULATED]
    job = run(*WITHOUT_CMA, "/" / tool.relative_to(root), "check", "--json", *fixes, limit=3600)
    shutil.rmtree(root)
    results = {case["result"] for case in json.loads(succeeds(job).stdout)["cases"]}
    assert "fixed" in results, str(job)
