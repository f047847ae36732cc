#!/bin/sh
# SPDX-License-Identifier: BSD-3-Clause
# usage: with_aarch64.sh EMULATOR COMMAND...
#
# Runs a command for which the kernel hands aarch64 programs to a static emulator. The rule holds
# only in a new user namespace. Linux has allowed that since 6.7; before it, the exit status is 77.
# shellcheck disable=SC2016
exec unshare --map-root-user --mount sh -c '
    rules=/proc/sys/fs/binfmt_misc
    mount -t binfmt_misc binfmt_misc $rules || exit 77
    printf %s ":aarch64:M:16:\x02\x00\xb7\x00:\xfe\xff\xff\xff:$0:FP" >$rules/register && exec "$@"' "$@"
