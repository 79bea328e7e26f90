import type { Store } from '../store/store.ts';
import type { Report } from './protocol.ts';

/** A decision's id and reason can name a file, or quote a person. */
export function reportWithoutContent({ sealer }: Store, change: Report['change']): Report['change'] {
  if (change.kind === 'request') return { ...change, approval: { ...change.approval, input: undefined } };
  if (change.kind !== 'decision') return change;
  const id = sealer.fingerprint(change.decision.id).toString(36);
  return { ...change, decision: { ...change.decision, id, reason: 'The reason stays on its machine.' } };
}
