import { messageOf } from '../../model/problem.ts';
import { type Check, ok, problem, warning } from '../check.ts';

export const check: Check = async ({ home, status }) => {
  const running = await status().catch(messageOf);
  if (typeof running === 'string') {
    return [
      problem(
        `The daemon does not run: ${running}`,
        `Put that right, then run \`hookline up\`. ${home.log} may say more.`,
      ),
    ];
  }
  const { pid, storeProblem, webProblem } = running;
  const verdicts = [ok(`The daemon answers (pid ${pid}).`)];
  if (storeProblem) {
    const fix = `Make sure that ${home.data} can be written and has room. The events that wait are stored then.`;
    verdicts.push(problem(`The store cannot be written: ${storeProblem}`, fix));
  }
  if (webProblem) {
    const fix = 'Free the port or set HOOKLINE_PORT, then run `hookline down` and `hookline up`.';
    verdicts.push(warning(`There is no dashboard: ${webProblem}`, fix));
  }
  return verdicts;
};
