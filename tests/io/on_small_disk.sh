#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# Runs a command in a new directory that has room for 2 MiB. It needs a mount namespace of its own.
mkdir small && mount -t tmpfs -o size=2m tmpfs small && cd small || exit 77
exec "$@"
