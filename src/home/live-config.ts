import { messageOf } from '../model/problem.ts';
import { type Config, readConfig } from './config.ts';
import type { Home } from './home.ts';
import { log } from './log.ts';
import { statNow } from './stat-this-turn.ts';

/** Gives `config.toml` as it is now, as the same object until it changes. After a bad edit, the last good one stays. */
export function liveConfig(home: Home, statOf = statNow): () => Config {
  const versionOfFile = () => {
    const stat = statOf(home.config);
    return stat && stat.ctimeMs + stat.size;
  };
  let version = versionOfFile();
  let config = readConfig(home);
  return () => {
    const current = versionOfFile();
    if (current === version) return config;
    version = current;
    try {
      config = readConfig(home);
    } catch (error) {
      log(home, `The settings from before the edit stay in force. ${messageOf(error)}`);
    }
    return config;
  };
}
