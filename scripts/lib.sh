# SPDX-License-Identifier: BSD-3-Clause
# Shared by the scripts in this folder.
# shellcheck shell=bash

# shellcheck disable=SC2034  # used by the scripts that source this file
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Downloaded headers and the test installs of Open MPI live here.
if [ -n "${OMPI_HOTFIX_CACHE:-}" ]; then
    cache=$OMPI_HOTFIX_CACHE
elif [ "$(id -u)" = 0 ]; then
    cache=/var/cache/ompi-hotfix
else
    cache=${XDG_CACHE_HOME:-$HOME/.cache}/ompi-hotfix
fi

note() { echo "$(basename "$0"): $*" >&2; }
die() { note "$*"; exit 1; }

# quietly LOG COMMAND...: shows the command's output only if it fails.
quietly() {
    local log=$1
    shift
    "$@" >"$log" 2>&1 && return
    tail -n 60 "$log" >&2
    die "failed: $*"
}

# Sets $work to a new directory that goes when the script ends. After a failure its logs stay.
make_work_directory() {
    work=$(mktemp -d --tmpdir ompi-hotfix.XXXXXX)
    trap remove_work_directory EXIT
}

remove_work_directory() {
    if [ $? = 0 ] || [ -z "$(find "$work" -maxdepth 2 -name '*.log')" ]; then
        rm -rf "$work"
        return
    fi
    find "$work" -mindepth 3 -delete
    find "$work" -mindepth 1 \( -type d -empty -o ! -type d ! -name '*.log' \) -delete
    note "the logs are kept in $work"
}

# make_once FOLDER COMMAND...: the command fills a folder of the cache, unless it has done so before.
# An interrupted attempt starts again from nothing.
make_once() {
    local folder=$1
    shift
    [ ! -e "$folder/.complete" ] || return 0
    mkdir -p "$cache"
    (
        flock 9
        [ ! -e "$folder/.complete" ] || exit 0
        note "installing into $folder"
        rm -rf --one-file-system "$folder"
        quietly "$folder.log" "$@"
        touch "$folder/.complete"
    ) 9>"$folder.lock"
}

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        die "needs root or sudo for: $*"
    fi
}

# need_packages NAME...: installs the Debian packages that are missing.
need_packages() {
    local name missing=()
    command -v dpkg-query >/dev/null || die "this is not Debian; install the equivalents of: $*"
    for name in "$@"; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null)" = installed ] ||
            missing+=("$name")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    note "installing ${missing[*]}"
    # One unreachable source must not stop us; if it matters, the install says so.
    as_root apt-get update -qq >/dev/null 2>&1 || true
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null ||
        die "apt-get could not install ${missing[*]}"
}

# Prints the Debian mirror of this machine's apt sources.
debian_mirror() {
    local mirror
    command -v apt-get >/dev/null || die "there is no apt-get here"
    # shellcheck disable=SC2016  # apt expands these
    mirror=$(apt-get indextargets --no-release-info --format '$(RELEASE) $(COMPONENT) $(REPO_URI)' |
        awk '$1 ~ /^(bullseye|bookworm|trixie|forky|sid|(old)*stable|testing|unstable)$/ &&
             $2 == "main" && !seen++ { print $3 }')
    [ -n "$mirror" ] || die "this machine's apt sources name no Debian mirror"
    echo "$mirror"
}

# debian_apt SUITE [ARCHITECTURE]: sets $apt to an apt-get for that Debian. Its state is in the
# cache, so that the machine's own sources and lists stay as they are.
debian_apt() {
    local suite=$1 architecture=${2:-$(dpkg --print-architecture)} mirror kind state
    mirror=$(debian_mirror) || exit
    state=$cache/apt/$suite-$architecture
    apt=(flock "$state" apt-get -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$state/lists" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state"
        -o Dir::Cache::pkgcache=pkgcache.bin -o "APT::Architecture=$architecture"
        -o "APT::Architectures=$architecture" -o Acquire::Languages=none -o Acquire::Retries=3
        -o "APT::Sandbox::User=$(id -un)")
    mkdir -p "$state"/{lists,archives}/partial
    touch -a "$state/status"
    for kind in deb deb-src; do
        echo "$kind [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
    done >"$state/sources.list.$$"
    mv "$state/sources.list.$$" "$state/sources.list"
    quietly "$state/update.log" "${apt[@]}" update --error-on=any
}

# conda_create PREFIX ARGUMENT...
conda_create() {
    micromamba create --yes --override-channels --channel conda-forge --prefix "$@"
}

# copy_source DIRECTORY: this tree, without what a build has left in it.
copy_source() {
    mkdir "$1"
    tar -C "$root" --exclude=./.git --exclude=./build --exclude=./stage --exclude=./config.status \
        --exclude=.libs --exclude=.deps --exclude=.dirstamp --exclude='*.[oa]' --exclude='*.l[oa]' \
        --exclude=./ompi-hotfix --exclude=./reproduce --exclude=./config.log -cf - . | tar -C "$1" -xf -
}

# Generates configure unless it is current, as in a release tarball. Doing it here, and not in
# make, keeps a chroot's other Automake out of the source tree.
need_configure() {
    if [ -x "$root/configure" ] && [ -e "$root/Makefile.in" ] && [ -z "$(find "$root" \
        -path "$root/build" -prune -o -newer "$root/Makefile.in" \
        \( -name Makefile.am -o -name Makefile.inc -o -name configure.ac -o -name '*.m4' \) -print)" ]; then
        return
    fi
    if ! { command -v autoreconf && command -v automake && command -v libtoolize; } >/dev/null; then
        need_packages autoconf automake libtool
    fi
    mkdir -p "$root/build"
    quietly "$root/build/autogen.log" "$root/autogen.sh"
    touch "$root/Makefile.in"
}

# What building and testing need, on this machine and in a Debian chroot.
test_packages=(gcc libc6-dev make autoconf automake libtool libcmocka-dev libjansson-dev
    python3-pytest python3-pytest-xdist iproute2 nftables xz-utils debian-archive-keyring)
debian_mpi_packages=(openmpi-bin libopenmpi-dev libucx-dev python3-mpi4py iproute2 nftables hostname)
# Formatting differs between releases of clang-format, so there is one that counts.
lint_packages=(git clang-format-14 clang-tidy-14 shellcheck flake8 mypy python3-pytest libcmocka-dev
    libpnetcdf-dev libjansson-dev libucx-dev)
real_world_packages=(hpcc netpipe-openmpi libcoarrays-openmpi-dev libcaf-openmpi-3
    scalapack-mpi-test libhdf5-openmpi-dev libhdf5-doc hdf5-tools libpnetcdf-dev pnetcdf-bin gfortran
    slurmctld slurmd slurm-client slurm-wlm-basic-plugins munge)
science_packages=(python3-h5py-mpi python3-petsc4py lammps nwchem-openmpi nwchem-data cp2k cp2k-data)

# Any Open MPI on PATH will do, but Debian's comes in several packages.
need_open_mpi() {
    local info
    info=$(command -v ompi_info || echo /usr/bin/ompi_info)
    [ "$(realpath -m "$info")" != /usr/bin/ompi_info ] || need_packages "${debian_mpi_packages[@]}"
}

matrix=(debian-12 debian-13 conda-4.1.6 conda-5.0.3 conda-5.0.11)

# Makes "N passed, N failed, N skipped" the script's last line, whatever happens. Each run of
# pytest adds its numbers to a file, and only the outermost script prints.
end_with_totals() {
    [ -z "${HOTFIX_TOTALS:-}" ] || return 0
    mkdir -p "$root/build"
    HOTFIX_TOTALS=$(mktemp "$root/build/totals.XXXXXX")
    export HOTFIX_TOTALS
    trap print_totals EXIT
}

print_totals() {
    awk -v status=$? '{ passed += $1; failed += $2; skipped += $3 }
        END { printf "%d passed, %d failed, %d skipped\n", passed, failed ? failed : status != 0, skipped }
    ' "$HOTFIX_TOTALS"
    rm -f "$HOTFIX_TOTALS"
}
