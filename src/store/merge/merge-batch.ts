import { mergeAgents } from './agents.ts';
import type { Batch } from './batch.ts';
import { mergeCalls } from './calls.ts';
import { mergeHooks } from './hooks.ts';
import { mergeMessages } from './messages.ts';
import { mergeRemainders } from './remainders.ts';
import { mergeResponses } from './responses.ts';
import { mergeRuns } from './runs.ts';
import { mergeSessions, saveSessions } from './sessions.ts';

/** Derives every row that the batch's placed records call for. */
export async function mergeBatch(batch: Batch): Promise<void> {
  await mergeSessions(batch);
  await mergeHooks(batch);
  await mergeAgents(batch);
  const recounted = await mergeResponses(batch);
  await mergeRemainders(batch);
  const toolLines = await mergeCalls(batch, recounted);
  await mergeRuns(batch, await mergeMessages(batch, toolLines));
  await batch.saveLabels();
  await batch.counts.save(batch.tx);
  await saveSessions(batch);
}
