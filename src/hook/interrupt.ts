// `interrupt.ts CLIENT HOME SESSION [AGENT]`: ends a stopped turn while no daemon is there to do it. It is a process of
// its own because the denial must reach the client first, and the client waits for the hook to exit.
import { decisionFormats } from '../clients/decisions.ts';
import { clientFolders } from '../clients/folders.ts';
import { AFTER_DENIAL_MS, interruption } from '../guard/interruption.ts';
import { leaveDecisions } from '../guard/unlogged-decisions.ts';
import { configOrDefault } from '../home/config.ts';
import { homeAt } from '../home/home.ts';
import type { ClientName } from '../model/client.ts';

const [, , client, root, sessionId, agentId] = Bun.argv as [string, string, ClientName, string, string, string?];
const home = homeAt(root);
await Bun.sleep(AFTER_DENIAL_MS);
const results = await Promise.all(
  clientFolders(client, configOrDefault(home), process.env).map((folder) =>
    decisionFormats[client].halting?.interrupt(folder, [agentId ?? sessionId]),
  ),
);
if (results.includes(true)) leaveDecisions(home, [interruption(sessionId)]);
