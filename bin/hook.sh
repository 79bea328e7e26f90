# Read by the installed hook command, in the shell that the client started, inside <home>/runtime/current.
[ -x bun ] && [ -r src/hook/main.js ] && [ -r bin/exec-bun.sh ] || { cat >/dev/null; exit 0; }
set -- src/hook/main.js "$hookline_client" "${PWD%/runtime/*}"
. bin/exec-bun.sh
