import { type Check, problem, warning } from '../check.ts';

interface ImportStatus {
  failures: { file: string; reason: string }[];
  damagedLineCount: number;
  damagedLines: { file: string; line: number }[];
}

const MAX_FAILURES_NAMED = 5;
const QUERY = '{ importStatus { failures { file reason } damagedLineCount damagedLines(limit: 1) { file line } } }';

export const check: Check = async ({ query }) => {
  // The daemon's own check says why it does not answer.
  const answer = await query<{ importStatus: ImportStatus }>(QUERY).catch(() => undefined);
  if (!answer) return [];
  const { failures, damagedLineCount, damagedLines } = answer.importStatus;
  return [
    ...failures
      .slice(0, MAX_FAILURES_NAMED)
      .map(({ file, reason }) =>
        problem(`${file} cannot be imported: ${reason}`, 'Remove the cause. The daemon tries again by itself.'),
      ),
    ...damagedLines.map(({ file, line }) =>
      warning(
        `Damaged transcript lines were skipped: ${damagedLineCount}, such as ${file}:${line}. All other lines are stored.`,
        "`hookline query '{ importStatus { damagedLines { file line reason } } }'` lists them.",
      ),
    ),
  ];
};
