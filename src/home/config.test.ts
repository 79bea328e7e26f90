import { expect, test } from 'bun:test';
import { writeFileSync } from 'node:fs';
import { scratchFolder } from '../../test/support/scratch.ts';
import { readConfig } from './config.ts';
import { createHomeFolders, currentHome } from './home.ts';

function read(text) {
  const home = currentHome({ HOME: scratchFolder() });
  createHomeFolders(home);
  writeFileSync(home.config, text);
  return readConfig(home);
}

test('retention with its days commented out is off', () => {
  expect(read('[retention]\n# days = 730\n').retention.days).toBeUndefined();
});

test.each([
  ['[retention]\ndays = "730"', 'retention.days: must be a number, without quotes'],
  ['[prices.m]\ninput = 5', 'prices.m.output: is missing'],
  ['[privacy]\nexcluded_projects = "~/private"', 'privacy.excluded_projects: must be a list'],
])('%j is refused with what to write', (text, message) => expect(() => read(text)).toThrow(message));
