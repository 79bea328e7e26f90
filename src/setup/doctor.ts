import { basename, join } from 'node:path';
import { messageOf } from '../model/problem.ts';
import { type Check, type Examination, problem, type Verdict } from './check.ts';
import { findInstallations } from './installation.ts';

/** `check` is the name of the check's file. */
export type Finding = Verdict & { check: string };

async function runCheck(file: string, examination: Examination): Promise<Finding[]> {
  const name = basename(file, '.ts');
  try {
    const { check }: { check: Check } = await import(file);
    return (await check(examination)).map((verdict) => ({ check: name, ...verdict }));
  } catch (error) {
    const fix = `Put right what that names, and run \`hookline doctor\` again. ${examination.home.log} may say more.`;
    return [{ check: name, ...problem(`This could not be checked: ${messageOf(error)}`, fix) }];
  }
}

/** Runs every check in checks/. One that fails is a finding, and keeps no other from running. */
export async function examine(subject: Omit<Examination, 'installations'>): Promise<Finding[]> {
  const examination = { ...subject, installations: await findInstallations(subject.home, subject.env) };
  const files = [...new Bun.Glob('*.ts').scanSync({ cwd: join(import.meta.dir, 'checks'), absolute: true })];
  const checks = files.filter((file) => !file.endsWith('.test.ts')).sort();
  return (await Promise.all(checks.map((file) => runCheck(file, examination)))).flat();
}
