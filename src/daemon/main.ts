// The daemon in the background. `hookline serve` runs the same in the foreground.
import { currentHome } from '../home/home.ts';
import { runDaemon } from './run-daemon.ts';

await runDaemon(currentHome(), process.env);
process.exit(0);
