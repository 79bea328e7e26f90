import type { ClientName } from '../model/client.ts';
import { claudeCodeSamples } from './claude-code/samples.ts';
import { codexSamples } from './codex/samples.ts';
import type { SampleDialect } from './sample-dialect.ts';

export const sampleDialects: Record<ClientName, SampleDialect> = {
  'claude-code': claudeCodeSamples,
  codex: codexSamples,
};
