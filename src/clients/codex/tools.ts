import { asObject, asText, printed } from '../../model/json.ts';
import { inFolder, shellCommandOf, type Toolbox, textOfBlocks } from '../toolbox.ts';

const PATCHED_FILE = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

export const codexTools: Toolbox = {
  filesOf(name, input, cwd) {
    const fields = asObject(input);
    if (name === 'apply_patch') {
      const patched = [...(asText(fields?.command) ?? '').matchAll(PATCHED_FILE)];
      return patched.map(([, path = '']) => ({ path: inFolder(path.trim(), cwd), access: 'write' }));
    }
    const image = name === 'view_image' ? asText(fields?.path) : undefined;
    return image ? [{ path: inFolder(image, cwd), access: 'read' }] : [];
  },
  commandOf: shellCommandOf,
  skillOf: () => undefined,
  resultText: (result) => textOfBlocks(asObject(result)?.content ?? result) ?? printed(result ?? ''),
  outputFileOf: () => undefined,
};
