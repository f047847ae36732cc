#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Generates configure in a git checkout. A release tarball has it already.
set -eu
cd "$(dirname "$0")"
for program in autoreconf automake libtoolize; do
    if ! command -v "$program" >/dev/null; then
        echo "autogen.sh: $program is missing; install autoconf, automake and libtool" >&2
        exit 1
    fi
done
autoreconf --install
