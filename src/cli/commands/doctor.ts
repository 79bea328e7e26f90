import type { Command } from 'commander';
import { currentHome } from '../../home/home.ts';
import type { Finding } from '../../setup/doctor.ts';
import { connect } from '../daemon-client.ts';
import { examples, print, printable, printJson, styled } from '../terminal.ts';

const STYLES = { ok: 'green', warning: 'yellow', problem: 'red' } as const;

/** The checks run here and not in the daemon, since a daemon that cannot start is one of the things to explain. */
async function findingsHere(): Promise<Finding[]> {
  const { examine } = await import('../../setup/doctor.ts');
  const daemon = connect();
  // Starting it may repair or upgrade the runtime, which the checks should see finished.
  await Promise.allSettled([daemon]);
  return examine({
    home: currentHome(),
    env: process.env,
    cwd: process.cwd(),
    query: async (graphql, variables) => (await daemon).query(graphql, variables),
    status: async () => (await daemon).status(),
  });
}

async function printFindings(findings: Finding[]): Promise<void> {
  const width = Math.max(...findings.map(({ check }) => check.length));
  // The worst come last, where they stay in view.
  for (const [status, style] of Object.entries(STYLES)) {
    for (const { check, message, fix } of findings.filter((finding) => finding.status === status)) {
      await print(`${styled(style, status.padEnd(7))}  ${styled('dim', check.padEnd(width))}  ${printable(message)}`);
      if (fix) await print(`${' '.repeat(width + 11)}${styled('bold', 'Fix:')} ${printable(fix)}`);
    }
  }
}

export default (command: Command) =>
  command
    .description('Check the whole path from the clients to the store, and say how to fix each problem')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('hookline doctor'))
    .action(async ({ json }: { json?: boolean }) => {
      const findings = await findingsHere();
      const isHealthy = findings.every(({ status }) => status !== 'problem');
      await (json ? printJson({ ok: isHealthy, findings }) : printFindings(findings));
      if (!isHealthy) process.exitCode = 1;
    });
