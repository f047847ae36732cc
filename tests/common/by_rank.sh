#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# usage: by_rank.sh DIRECTORY COMMAND...
# Runs each rank with the variables in the file that has its number, one NAME=VALUE a line.
mapfile -t settings <"$1/$PMIX_RANK"
shift
exec env "${settings[@]}" "$@"
