#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# usage: observe_then_repair.sh TOOL DIRECTORY
#
# The path with which the admin's guide opens, beside a Slurm cluster. DIRECTORY has the programs of
# user1 and user2, and gets the log and the output of each step.
set -eu
tool=$1
cd "$2"

# job NAME USER PROGRAM STEP...
job() {
    local name=$1 user=$2 status=0
    shift 2
    setpriv --reuid "$user" --regid "$user" --init-groups env -u USER HOME="$PWD" TMPDIR="$PWD" \
        srun --mpi=pmix -n 2 "$@" >"$name.out" 2>&1 || status=$?
    echo "status $status" >>"$name.out"
}

"$tool" install --observe --log "$PWD/cluster-log"
job healthy-1 user1 ./solver barrier
job healthy-2 user2 ./transpose barrier
job crash-observed user1 ./solver barrier crash
job defect-observed user2 ./transpose barrier defect
"$tool" report --json cluster-log >observed.json

"$tool" install
job crash-repaired user1 ./solver barrier crash
job defect-repaired user2 ./transpose barrier defect
"$tool" report --json cluster-log >repaired.json
