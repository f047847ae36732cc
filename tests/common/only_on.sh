#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# usage: only_on.sh NODE|RANK NAME=VALUE COMMAND...
# Runs a rank with that variable set on one node or one rank only, unknown to the launcher.
if [ "$1" = "$(hostname)" ] || [ "$1" = "$PMIX_RANK" ]; then
    shift
    exec env "$@"
fi
shift 2
exec "$@"
