import { resolve } from 'node:path';
import { decisionFormats } from '../clients/decisions.ts';
import { toolboxes } from '../clients/toolboxes.ts';
import type { SessionClient } from '../model/client.ts';
import type { Question } from '../model/decision.ts';
import type { FileUse } from '../model/fact.ts';
import { asObject, asText, type JsonObject } from '../model/json.ts';
import type { CallReading } from './rules/compile-rule.ts';
import { readShell } from './shell/read-shell.ts';

export type Call = Pick<Question, 'tool' | 'input' | 'cwd'>;

const PATH_FIELD = /^((file|notebook|relative|source|target)_?)?(paths?|files?|file_?name)$|^(source|destination)$/i;
const LISTING_TOOL = /^(Glob|LS)$|__list_/;
const READING_TOOL = /^Grep$|__(read|get|search|view)/;
const RUNNING_TOOL = /^(Monitor|mcp__.*)$/;

/** Search tools and MCP servers are not known one by one, so their paths are told by the fields' names. */
function filesInFields(tool: string, fields: JsonObject, cwd: string, userHome: string): FileUse[] {
  if (LISTING_TOOL.test(tool)) return [];
  const accesses: FileUse['access'][] = READING_TOOL.test(tool) ? ['read'] : ['read', 'write'];
  const paths = Object.keys(fields)
    .filter((field) => PATH_FIELD.test(field))
    .flatMap((field) => [fields[field]].flat())
    .flatMap((value) => asText(value) ?? [])
    .map((path) =>
      resolve(
        cwd,
        path.replace(/^~(?=\/|$)/, () => userHome),
      ),
    );
  const glob = asText(fields.glob);
  if (glob && !glob.startsWith('!')) paths.push(resolve(paths[0] ?? cwd, glob));
  return paths.flatMap((path) => accesses.map((access) => ({ path, access })));
}

export const commandIn = (client: SessionClient, { tool = '', input }: Call): string | undefined =>
  toolboxes[client].commandOf(tool, input) ?? (RUNNING_TOOL.test(tool) ? asText(asObject(input)?.command) : undefined);

/** `variables` are those that a shell command may use, HOME among them. */
export function readCall(
  client: SessionClient,
  call: Call,
  project: string | undefined,
  variables: Record<string, string> & { HOME: string },
): CallReading {
  const { tool = '', input } = call;
  const cwd = call.cwd ?? project ?? '/';
  const command = commandIn(client, call);
  const shell = command === undefined ? undefined : readShell(command, cwd, variables);
  const known = toolboxes[client].filesOf(tool, input, cwd);
  const named = known.length > 0 ? known : filesInFields(tool, asObject(input) ?? {}, cwd, variables.HOME);
  return {
    toolNames: [tool, ...(decisionFormats[client].otherNames.get(tool) ?? [])],
    project,
    invocations: shell?.invocations ?? [],
    files: shell ? shell.files.concat(named) : named,
    isWhole: shell?.isWhole ?? true,
  };
}

/** The same for a call's start, its permission request and its end, though clients add a description to some. */
export const fingerprintOf = (client: SessionClient, call: Call): string =>
  Bun.SHA256.hash(`${call.tool}\n${commandIn(client, call) ?? JSON.stringify(call.input)}`, 'base64url');
