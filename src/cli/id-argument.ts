import { Argument, InvalidArgumentError } from 'commander';

/** The number of a row, as the command `listedBy` shows it. */
export const idArgument = (listedBy: string): Argument =>
  new Argument('<id>', `its number in \`${listedBy}\``).argParser((text) => {
    if (/^\d{1,9}$/.test(text)) return Number(text);
    throw new InvalidArgumentError(`It must be a number from \`${listedBy}\`.`);
  });
