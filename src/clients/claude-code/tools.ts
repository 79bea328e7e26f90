import type { FileUse } from '../../model/fact.ts';
import { asObject, asText, type Json, printed } from '../../model/json.ts';
import { inFolder, shellCommandOf, type Toolbox, textOfBlocks } from '../toolbox.ts';

const FILE_ACCESS = new Map<string, FileUse['access']>([
  ['Read', 'read'],
  ['Edit', 'write'],
  ['MultiEdit', 'write'],
  ['Write', 'write'],
  ['NotebookEdit', 'write'],
]);
const SAVED_OUTPUT = /^(?:<persisted-output>|Error: result ).{0,300}?saved to:? (\/[^\n]*\/tool-results\/[\w.-]*\w)/s;

function resultText(result: Json | undefined): string {
  if (result === undefined || result === null) return '';
  const fields = asObject(result);
  if (!fields) return textOfBlocks(result) ?? printed(result);
  if (typeof fields.stdout === 'string') return [fields.stdout, asText(fields.stderr)].filter(Boolean).join('\n');
  if (fields.type === 'image') return '[image]';
  // An edit's result repeats the whole file; what changed is in the call's input.
  if (Array.isArray(fields.structuredPatch)) return `Saved ${printed(fields.filePath ?? '')}`;
  const text = asText(asObject(fields.file)?.content) ?? asText(fields.content) ?? textOfBlocks(fields.content);
  if (text !== undefined) return text;
  return Array.isArray(fields.filenames) ? fields.filenames.join('\n') : JSON.stringify(fields);
}

export const claudeCodeTools: Toolbox = {
  filesOf(name, input, cwd) {
    const access = FILE_ACCESS.get(name);
    const path = asText(asObject(input)?.file_path) ?? asText(asObject(input)?.notebook_path);
    return access && path ? [{ path: inFolder(path, cwd), access }] : [];
  },
  commandOf: shellCommandOf,
  skillOf: (name, input) => (name === 'Skill' ? asText(asObject(input)?.skill ?? asObject(input)?.command) : undefined),
  resultText,
  outputFileOf: (result) =>
    typeof result === 'string' ? SAVED_OUTPUT.exec(result)?.[1] : asText(asObject(result)?.persistedOutputPath),
};
