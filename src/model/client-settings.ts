import type { JsonObject } from './json.ts';

/** One handler in a client's hooks file: `hooks[event][group].hooks[index]`. */
export interface PlacedHandler {
  event: string;
  group: number;
  index: number;
  matcher?: string;
  handler: JsonObject;
}

/** For a client that runs a hook only once a person has trusted it, and remembers that by the hook's place. */
export interface HookTrust {
  howToGrant: string;
  /** The handlers that the client would pass over. */
  withheldFrom(folder: string, handlers: PlacedHandler[]): PlacedHandler[];
  forget(folder: string, handlers: PlacedHandler[]): Promise<void>;
}

/** What installing hooks must know of a client. */
export interface ClientSettings {
  /** The client's command, which is also its name on Hookline's command line. */
  program: string;
  /** Where its installers put that command, from the user's home, for when it is not on the PATH. */
  programFolders: string[];
  hooksFile: string;
  readsByteOrderMark: boolean;
  /** Whether a handler that is in two of its settings files runs only once. Plugins are not among those. */
  mergesEqualHandlers: boolean;
  /** The version that last ran in this folder, for when there is no command to ask. */
  lastVersionIn?(folder: string): Promise<string | undefined>;
  /** The version whose events are safe to register when the real one cannot be found out. */
  assumedVersion: string;
  /** When newly installed hooks begin to run. */
  takesEffect: string;
  trust?: HookTrust;
}
