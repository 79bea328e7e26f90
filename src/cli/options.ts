import { resolve } from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import { projectOf } from '../home/project.ts';
import { sessionClientNamed } from '../model/client.ts';
import { MAX_PAGE_SIZE } from '../model/limits.ts';
import { messageOf } from '../model/problem.ts';

/** Makes what `parse` throws a usage error, with exit code 2. */
export const parsedBy =
  <Value>(parse: (text: string) => Value) =>
  (text: string): Value => {
    try {
      return parse(text);
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error));
    }
  };

export const clientOption = (description = 'only this client'): Option =>
  new Option('--client <name>', `${description}: claude-code or codex`).argParser(parsedBy(sessionClientNamed));

export const limitOption = (byDefault: number): Option =>
  new Option('-n, --limit <count>', 'how many to show').default(byDefault).argParser((text) => {
    if (/^\d+$/.test(text) && Number(text) <= MAX_PAGE_SIZE) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number up to ${MAX_PAGE_SIZE}.`);
  });

/** Any folder in a project names it. */
export const projectOption = (): Option =>
  new Option('--project <path>', 'only this project').argParser((path) => projectOf(resolve(path)));

/** For a command that deletes or sends: there a folder must not stand for the whole repository around it. */
export function wholeProject(path: string): string {
  const [folder, project] = [resolve(path), projectOf(resolve(path))];
  if (folder === project) return project;
  throw new InvalidArgumentError(
    `Sessions are kept by repository, and this is part of one. For all of it, name ${project}`,
  );
}
