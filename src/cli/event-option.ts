import { InvalidArgumentError, Option } from 'commander';
import { catalogues } from '../clients/catalogues.ts';
import { similarName } from '../model/similar-name.ts';

export const eventOption = (description: string): Option =>
  new Option('--event <name>', description).argParser((name) => {
    const known = new Set(Object.values(catalogues).flatMap(({ events }) => Object.keys(events)));
    if (known.has(name)) return name;
    const meant = similarName(name, known);
    throw new InvalidArgumentError(meant ? `Did you mean ${meant}?` : `The events are: ${[...known].join(', ')}.`);
  });
