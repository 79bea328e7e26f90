#!/bin/sh
# The CLI of a runtime, as <home>/runtime/current/bin/hookline.sh. It needs neither Node nor the npm package.
export HOOKLINE_CWD="$PWD"
CDPATH= cd "${0%/*}/.." || exit 1
export HOOKLINE_HOME="${PWD%/runtime/*}"
set -- src/cli/main.ts "$@"
. bin/exec-bun.sh
