import { Kind, parse } from 'graphql';
import type { DaemonClient } from '../../src/cli/daemon-client.ts';
import { check, elapsedMs, type Timing, timingOf, WARM_UP_ROUNDS } from '../measure.ts';

export interface Operation {
  text: string;
  /** What the JSON of its data must hold. */
  expected: RegExp;
  /** Runs before each round and is not timed. It gives the variables. */
  prepare?(round: number): object | Promise<object>;
  /** It works through the history or starts processes: it runs once, and has no target. */
  isBulk?: boolean;
  /** In place of the daemon with the history. */
  daemon?: DaemonClient;
}
export type Operations = Record<string, Operation>;

export const operation = (text: string, expected: RegExp, more?: Partial<Operation>): Operation => ({
  text,
  expected,
  ...more,
});

/** Such as `query.sessions`. */
export const rootFieldsOf = (text: string): string[] =>
  parse(text).definitions.flatMap((definition) =>
    definition.kind === Kind.OPERATION_DEFINITION
      ? definition.selectionSet.selections.flatMap((field) =>
          field.kind === Kind.FIELD ? `${definition.operation}.${field.name.value}` : [],
        )
      : [],
  );

export async function timeOperation(
  usual: DaemonClient,
  name: string,
  { text, expected, prepare, isBulk, daemon = usual }: Operation,
  rounds: number,
): Promise<Timing & { runs: number }> {
  const samples: number[] = [];
  while (samples.length < (isBulk ? 1 : WARM_UP_ROUNDS + rounds)) {
    const variables = await prepare?.(samples.length);
    let data: unknown;
    samples.push(
      await elapsedMs(async () => {
        data = await daemon.query(text, variables).catch((error) => check(false, `${name}: ${error}`));
      }),
    );
    const answer = JSON.stringify(data);
    check(expected.test(answer), `${name}: ${answer.slice(0, 500)}`);
  }
  return { ...timingOf(samples.slice(-rounds)), runs: samples.length };
}
