import type { Fault } from '../../model/verdict.ts';
import type { Place } from './source.ts';

export interface Finding extends Place, Fault {
  rule:
    | 'unknown-field'
    | 'stop-loop'
    | 'rejected-answer'
    | 'missing-script'
    | 'unknown-event'
    | 'hooks-dropped'
    | 'invalid-hook';
}
