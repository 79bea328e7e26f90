// The daemon in the background. `hookline serve` runs the same in the foreground.
import { existsSync } from 'node:fs';
import { currentHome } from '../home/home.ts';
import { runDaemon } from './run-daemon.ts';

const home = currentHome();
// `down` can come between a hook's look at the marker and this start.
await runDaemon(home, process.env, { isCalledOff: () => existsSync(home.downMarker) });
process.exit(0);
