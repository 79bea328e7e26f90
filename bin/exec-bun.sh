# Replaces the shell with the runtime's Bun, so that the shell's parent becomes Bun's. It starts inside the runtime,
# where there is no bunfig.toml, .env or tsconfig.json of an agent's, and without the variables that make it load
# code, wait for a debugger or print.
unset BUN_OPTIONS BUN_INSPECT BUN_INSPECT_CONNECT_TO BUN_INSPECT_NOTIFY BUN_INSPECT_PRELOAD BUN_CONFIG_VERBOSE_FETCH
export DO_NOT_TRACK=1
exec ./bun --no-env-file --no-install --config=bunfig.toml "$@"
