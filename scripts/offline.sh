#!/usr/bin/env bash
# Runs a command where the only network is its own loopback, and ends every process that it leaves behind.
# usage: scripts/offline.sh COMMAND [ARGUMENT...]
set -euo pipefail

if [ "${HOOKLINE_TEST_ALLOW_NETWORK:-}" = 1 ]; then exec "$@"; fi

namespaces=(--net --pid --fork --kill-child --mount-proc)
if [ "$(id -u)" != 0 ]; then
  # A user namespace lends the right to bring loopback up. The command itself runs without it.
  namespaces+=(--user --map-current-user --keep-caps)
  set -- setpriv --inh-caps=-all --ambient-caps=-all "$@"
fi

if ! unshare "${namespaces[@]}" true; then
  echo "offline.sh: this system gives you no network namespace (that takes Linux, and root or user namespaces)." >&2
  echo "To run with the network reachable instead, set HOOKLINE_TEST_ALLOW_NETWORK=1." >&2
  exit 1
fi

# The shell stays as process 1, because it reaps orphans.
exec unshare "${namespaces[@]}" bash -c 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && "$@"; exit $?' offline "$@"
