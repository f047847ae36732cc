#!/bin/bash
# SPDX-License-Identifier: BSD-3-Clause
# usage: two_jobs.sh PROGRAM CLIENT_SETTING
# Starts PROGRAM's "connect" as two separate jobs of two ranks, the client with that variable set.
set -u
if mpirun --version | grep -q ') 4\.'; then
    ompi-server --no-daemonize -r uri &
    launch=(mpirun --ompi-server file:uri --oversubscribe)
else
    prte --report-uri uri --host localhost:4 >prte.log &
    launch=(mpirun --dvm file:uri)
    ! command -v prun >/dev/null || launch=(prun --dvm-uri file:uri)
    until grep -q 'DVM ready' prte.log; do sleep 0.1; done
fi
runtime=$!
trap 'kill "$runtime"' EXIT
until [ -s uri ]; do sleep 0.1; done

"${launch[@]}" --bind-to none -n 2 "$1" connect server port no-window &
server=$!
until [ -L port ] || ! kill -0 "$server"; do sleep 0.1; done
"${launch[@]}" --bind-to none -n 2 env "$2" "$1" connect client port no-window && wait "$server"
