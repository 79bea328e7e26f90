import { expect, test } from 'bun:test';
import { NoUnusedFragmentsRule, parse, specifiedRules, validate } from 'graphql';
import { buildSchema } from '../api/graphql/build-schema.ts';

// The compiler gives a misspelt field or argument the type `unknown`, and complains only where its value is used.
test("every operation of the dashboard is valid against the server's schema", async () => {
  const files = [...new Bun.Glob('**/*.{ts,tsx}').scanSync({ cwd: import.meta.dir, absolute: true })];
  const sources = (
    await Promise.all(files.filter((file) => file !== import.meta.path).map((file) => Bun.file(file).text()))
  ).join();
  const documents = [...sources.matchAll(/\bgraphql\(\s*(['`])(.*?)\1/gs)].map((match) => match[2]);
  expect(documents.length).toBeGreaterThan(40);
  expect(documents).toHaveLength(sources.match(/\bgraphql\(/g).length);

  const rules = specifiedRules.filter((rule) => rule !== NoUnusedFragmentsRule);
  expect(validate(await buildSchema(), parse(documents.join('\n')), rules).map(String)).toEqual([]);
});
