# SPDX-License-Identifier: BSD-3-Clause
"""Each way of getting ompi-hotfix onto a machine. packaging/test runs the slow ones."""
import fcntl
import json
import os
import re
import shutil
import tarfile
from pathlib import Path

import pytest

from package_support import (NAME, SCRIPTS, assert_fixes_a_job, binary_tarball, call, needs,
                             prefix_of, unpacked)
from sandbox import described
from support import install, jobs
from tool_support import (PLUGIN_FILES, VERSION, leaking_pmix_file, make_variable, ompi_path,
                          plain_job, script, status, succeeds, tool)

pytestmark = pytest.mark.once
slow = pytest.mark.thorough
LMOD = Path("/usr/share/lmod/lmod/init/bash")
NOT_THE_PACKAGES = ("/etc/ld.so.cache", "/usr/share/licenses")
REAL_HOME = os.path.expanduser("~")
OFFLINE = ["unshare", "--net"]
# For builds whose subject is the headers. Optimizing would double their time.
UNOPTIMIZED = "CFLAGS=-O0"
DERIVED = r"Internal headers .*/ompi-headers\n"
HEADERS = make_variable("OMPI_HEADERS")
SERIES = make_variable("OMPI_SERIES")
OWN_SERIES = "major={}\nminor={}\nrelease=0\n".format(*SERIES.split("."))


@pytest.fixture
def source(release, tmp_path):
    return unpacked(release / f"{NAME}.tar.gz", tmp_path)


@pytest.fixture
def system_open_mpi():
    if ompi_path("prefix") != Path("/usr"):
        jobs.lacking("this is for the distribution's Open MPI")


def debian_source(suite, place):
    """Debian's tarball of Open MPI, through this machine's apt mirror."""
    call("bash", "-ec", '. "$0"; debian_apt "$1"; "${apt[@]}" source --download-only openmpi',
         SCRIPTS / "lib.sh", suite, cwd=place)
    return next(place.glob("openmpi_*.orig.tar.*"))


def test_every_package_has_the_tools_version():
    for pattern, text in {
            "debian/changelog": f"ompi-hotfix ({VERSION})", "packaging/rpm/*.spec": f" {VERSION}\n",
            "packaging/conda/recipe.yaml": f"version: {VERSION}\n",
            "packaging/spack/packages/*/package.py": f'version("{VERSION}")',
            f"packaging/easybuild/{NAME}-*.eb": f"version = '{VERSION}'"}.items():
        [path] = install.SOURCE.glob(pattern)
        assert text in path.read_text()


@slow
def test_lmod_module(copy, site_directory, tmp_path):
    if not LMOD.exists():
        jobs.lacking("there is no Lmod")
    variable = "OMPI_MCA_opal_mca_base_component_path"
    own = f"SYSTEM_DEFAULT:{site_directory}"
    [module] = copy.top.rglob(f"{VERSION}.lua")
    session = script(tmp_path / "session", f"""source {LMOD}; export {variable}={own}
        module use {module.parents[1]} && module load ompi-hotfix && "$@" &&
        ompi-hotfix status >/dev/null && module unload ompi-hotfix || exit
        [ "${variable}" = {own} ] && [ -z "$OMPI_HOTFIX_RUN" ]""")
    assert_fixes_a_job(session)
    assert f"{own}:{copy.plugins}" in succeeds(jobs.run([session, "env"], fixed=False)).stdout


@slow
def test_distcheck_offline_from_the_source_of_4_1(system_open_mpi, tmp_path):
    """Debian's install has options that only Debian's Autoconf knows, and an external libevent."""
    assert install.release_in("4.1") and Path("/usr/include/event2/event.h").exists()
    ompi_source = debian_source("bookworm", tmp_path)
    options = f"--without-ompi-headers --with-ompi-source={ompi_source} {UNOPTIMIZED}"
    with open(install.BUILD / "Makefile") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        output = call(*OFFLINE, "make", "-j2", "distcheck", f"DISTCHECK_CONFIGURE_FLAGS={options}",
                      cwd=install.BUILD,
                      PYTEST_ADDOPTS="-k 'test_a_named_fix_beats_all or test_command_line'")
        tarball = shutil.move(install.BUILD / f"{NAME}.tar.gz", tmp_path)
    assert "archives ready for distribution" in output and " passed, 0 failed" in output
    assert re.search(DERIVED, output)

    with tarfile.open(tarball) as archive:
        shipped = {name.removeprefix(f"{NAME}/") for name in archive.getnames()}
    tracked = call("git", "ls-files", cwd=install.SOURCE).split()
    assert [name for name in tracked if name not in shipped and "/." not in f"/{name}"] == []


@slow
def test_tarball_builds_offline_and_outlives_its_source(sandbox, source, tmp_path):
    call(*OFFLINE, "sh", "-ec", './configure "$@"; make -j2; make install', "sh",
         f"--prefix={tmp_path}/prefix", f"--with-ompi-headers={HEADERS}", cwd=source)
    shutil.rmtree(source)
    succeeds(jobs.run([tmp_path / "prefix/bin/ompi-hotfix", "install"], fixed=False))
    assert_fixes_a_job(reproduce=tmp_path / "prefix/libexec/ompi-hotfix/reproduce")


@slow
def test_git_clone_outlives_its_checkout(tmp_path):
    call("git", "clone", f"file://{install.SOURCE}", tmp_path / "clone")
    call(tmp_path / "clone/scripts/build", ompi_path("prefix"), tmp_path / "prefix")
    shutil.rmtree(tmp_path / "clone")
    assert_fixes_a_job(tmp_path / "prefix/bin/ompi-hotfix", "run", "--",
                       reproduce=tmp_path / "prefix/libexec/ompi-hotfix/reproduce")


def assert_installs_and_goes(sandbox, release, add, remove, in_between=lambda: None):
    """Package managers keep their own records under /var, and write caches under /etc."""
    for top in ("/var/lib", "/var/log", "/var/cache/man", "/var/cache/ldconfig"):
        if Path(top).exists():
            sandbox.cover(Path(top))
    succeeds(jobs.run(add, fixed=False, limit=600))
    top = unpacked(binary_tarball(release), sandbox.place.parent)
    # Debian compresses the man page, and its container images leave out documentation.
    for path in top.glob("[bl]*/**/*"):
        assert described(Path("/usr", path.relative_to(top))) == described(path), path
    assert_fixes_a_job()
    in_between()
    assert status(program="/usr/bin/ompi-hotfix")["loaded_from"] == [str(sandbox.components)]
    succeeds(jobs.run(remove, fixed=False, limit=600))
    assert [path for path in sandbox.changes()
            if path.parts[1] != "var" and str(path) not in NOT_THE_PACKAGES] == []
    assert "PROBE plugin" not in plain_job().stdout


def assert_spares_other_nodes(sandbox, add, remove):
    """Through an upgrade and a removal, no plugin that a job could have mapped is freed."""
    succeeds(jobs.run(add, fixed=False, limit=600))
    # The tool remembers that the directory is shared.
    succeeds(tool("uninstall", "--shared"))
    mapped = set()
    for _ in range(2):
        succeeds(jobs.run(add, fixed=False, limit=600))
        mapped |= {Path("/usr/lib/ompi-hotfix", SERIES, name).stat().st_ino
                   for name in PLUGIN_FILES}
        mapped |= {(sandbox.components / name).stat().st_ino for name in PLUGIN_FILES}
    succeeds(jobs.run(remove, fixed=False, limit=600))
    assert len(mapped) == 3 * len(PLUGIN_FILES)
    assert mapped <= {path.stat().st_ino for path in sandbox.store.iterdir()}
    assert "PROBE plugin" not in plain_job().stdout


def build_deb(source, release, options):
    needs("dh")
    shutil.copy(binary_tarball(release), source.parent)
    call(*OFFLINE, "dpkg-buildpackage", "--no-sign", *options, cwd=source)
    [package] = source.parent.glob("ompi-hotfix_*.deb")
    return ["dpkg", "--install", package], ["dpkg", "--purge", "ompi-hotfix"]


@slow
def test_deb_installs_and_goes(system_open_mpi, release, source, sandbox):
    add, remove = build_deb(source, release, ["--build=binary"])

    def upgrade_while_observing():
        succeeds(tool("install", "--observe", program="/usr/bin/ompi-hotfix"))
        assert "fixes observing" in succeeds(jobs.run(add, fixed=False, limit=600)).stdout

    assert_installs_and_goes(sandbox, release, add, remove, upgrade_while_observing)


@slow
def test_deb_in_full(system_open_mpi, release, source, sandbox):
    needs("lintian")
    add, remove = build_deb(source, release, [])
    [changes] = source.parent.glob("*.changes")
    call("lintian", "--allow-root", "--fail-on", "error,warning", changes)

    def upgrade_pmix():
        settings = leaking_pmix_file()
        if settings:
            settings.write_text(settings.read_text().replace("#ompi-hotfix# ", ""))
            call("dpkg-trigger", "--no-await", settings)
            succeeds(jobs.run(["dpkg", "--triggers-only", "--pending"], fixed=False))

    assert_installs_and_goes(sandbox, release, add, remove, upgrade_pmix)
    assert_spares_other_nodes(sandbox, add, remove)


@slow
def test_rpm(system_open_mpi, release, sandbox, tmp_path):
    needs("rpmbuild")
    call(*OFFLINE, "rpmbuild", "-tb", binary_tarball(release), f"--define=_topdir {tmp_path}/rpm",
         "--define=ompi_prefix /usr")
    [package] = (tmp_path / "rpm/RPMS").rglob(f"{NAME}-*.rpm")
    rpm = ["rpm", "--nodeps", "--dbpath", tmp_path / "database"]
    add, remove = [*rpm, "--upgrade", "--replacepkgs", package], [*rpm, "--erase", "ompi-hotfix"]
    assert_installs_and_goes(sandbox, release, add, remove)
    assert_spares_other_nodes(sandbox, add, remove)


@slow
@pytest.mark.parametrize("version", ["4.1.6", "5.0.11"])
def test_conda_package(release, tmp_path, version):
    needs("micromamba")
    forge = ["--override-channels", "--channel", "conda-forge"]
    builder, channel, prefix = tmp_path / "builder", tmp_path / "channel", tmp_path / "environment"

    def mamba(place, command, *arguments):
        # The real home has its settings and its cache of packages.
        call("micromamba", command, "--yes", "--prefix", place, *arguments, HOME=REAL_HOME)
        return {path for path in place.rglob("*") if path.is_file()}

    def reproduce():
        programs = unpacked(binary_tarball(release), tmp_path) / "libexec/ompi-hotfix" / version[:3]
        return jobs.run([prefix / "bin/mpirun", "-n", 1, "env", f"LD_LIBRARY_PATH={prefix}/lib",
                         programs / "reproduce", "self_alltoallw_offsets"], fixed=False)

    mamba(builder, "create", *forge, "rattler-build")
    call(builder / "bin/rattler-build", "build", "--recipe", install.SOURCE / "packaging/conda",
         "--output-dir", channel, BINARY_TARBALL=str(binary_tarball(release)))
    before = mamba(prefix, "create", *forge, f"openmpi={version}")
    mamba(prefix, "install", "--channel", channel.as_uri(), *forge, "ompi-hotfix")
    reproduce().assert_passed()
    found = status("--ompi", prefix, program=prefix / "bin/ompi-hotfix")
    assert found["active"] and found["ompi_version"] == version
    assert mamba(prefix, "remove", "ompi-hotfix") == before
    assert reproduce().verdict == "wrong"


@slow
@pytest.mark.parametrize("version, suite", [
    pytest.param("5.0.11", "trixie", id="external_libraries"),
    pytest.param("5.0.3", "trixie", id="bundled_pmix"),
    pytest.param("4.1.1", "bookworm", id="4.1.1")])
def test_offline_from_source(tmp_path, version, suite):
    prefix = prefix_of(f"conda-{version}")
    output = call(*OFFLINE, SCRIPTS / "build", prefix, tmp_path / "prefix",
                  f"--with-ompi-source={debian_source(suite, tmp_path)}", UNOPTIMIZED)
    assert re.search(DERIVED, output)
    job = succeeds(tool("check", "--ompi", prefix, "--json", "self_alltoallw_offsets",
                        "truncated_receive", program=tmp_path / "prefix/bin/ompi-hotfix"))
    assert {case["result"] for case in json.loads(job.stdout)["cases"]} == {"fixed"}


def test_failed_build_from_source_keeps_its_logs(tmp_path):
    script(tmp_path / "source/configure", "echo the details >config.log; echo no compiler; exit 1")
    (tmp_path / "source/ompi").mkdir()
    (tmp_path / "source/VERSION").write_text(OWN_SERIES)
    job = jobs.run([SCRIPTS / "source-headers", install.OMPI_BIN / "ompi_info", tmp_path / "source",
                    tmp_path / "headers"], env={"TMPDIR": tmp_path}, fixed=False)
    assert job.status == 1 and "no compiler" in job.stderr, str(job)
    kept = Path(re.search(r"the logs are kept in (.*)", job.stderr)[1])
    assert {path.name: path.read_text() for path in kept.rglob("*") if path.is_file()} == {
        "configure.log": "no compiler\n", "config.log": "the details\n"}


@pytest.mark.parametrize("version, complaint", [
    (None, "is not Open MPI's source"), ("major=3\nminor=1\nrelease=6\n", "is Open MPI 3.1.6"),
    (OWN_SERIES, "no configure")])
def test_unusable_source(tmp_path, version, complaint):
    (tmp_path / "source/ompi").mkdir(parents=True)
    if version:
        (tmp_path / "source/VERSION").write_text(version)
    job = jobs.run([SCRIPTS / "source-headers", install.OMPI_BIN / "ompi_info",
                    tmp_path / "source", tmp_path / "headers"], fixed=False)
    assert job.status == 1 and complaint in job.stderr, str(job)
    assert not os.path.lexists(tmp_path / "headers")
