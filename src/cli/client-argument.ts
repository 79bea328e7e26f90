import { Argument } from 'commander';
import { clientNamed } from '../model/client.ts';
import { parsedBy } from './options.ts';

export const clientArgument = (): Argument =>
  new Argument('[client]', 'claude or codex; without it, each that is found').argParser(parsedBy(clientNamed));
