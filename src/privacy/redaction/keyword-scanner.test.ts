import { expect, test } from 'bun:test';
import * as fc from 'fast-check';
import { createKeywordScanner } from './keyword-scanner.ts';

test('finds every keyword that a plain search finds, in any case, alignment and script', () => {
  const keywords = ['key', '://', ' -u ', 'pass', 'token', 'secret', 'hooks.slack.com/', 'u002'];
  const scan = createKeywordScanner(keywords.map((keyword) => ({ keywords: [keyword] })));
  const filler = fc.integer({ min: 4085, max: 4097 }).map((length) => '.'.repeat(length));
  const words = fc.mixedCase(fc.constantFrom(...keywords, 'ke', 'x', 'ūey', '价', '😀', 'é', 'tok'));
  const property = fc.property(fc.array(fc.oneof(words, words, filler)), fc.nat(3), (pieces, from) => {
    const text = pieces.join('');
    const found = [];
    scan(text, from, (_owner, _text, at) => void found.push(at));
    const anyKeyword = new RegExp(`(?=${keywords.map(RegExp.escape).join('|')})`, 'gi');
    expect(found).toEqual([...text.matchAll(anyKeyword)].map(({ index }) => index).filter((at) => at >= from));
  });
  fc.assert(property, { seed: 20270105, numRuns: 2000 });
});
