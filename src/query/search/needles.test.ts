import { expect, test } from 'bun:test';
import * as fc from 'fast-check';
import { createTermSet } from '../../privacy/term-set.ts';
import { visitTerms } from '../../privacy/terms.ts';
import { createNeedleFinder, needlesOf } from './needles.ts';

const SEEDED = { seed: 20270102, numRuns: 3000 };
const find = (query, text) => {
  const span = createNeedleFinder(query, needlesOf(query))(text);
  return span && text.slice(span.start, span.end);
};

function indexWouldOffer(query, text) {
  const set = createTermSet();
  visitTerms(text, set.add);
  const terms = new Set(set.take());
  const clauses = needlesOf(query).flatMap((needle) => needle.clauses);
  return clauses.every((clause) => clause.some((alternative) => alternative.every((term) => terms.has(term))));
}

test.each([
  ['cart', 'cartoon cartTotal', 'cart'],
  ['cart', 'SHOPPING_CART', 'CART'],
  ['server', 'HTTPServer', 'Server'],
  ['username', 'getUserName()', 'UserName'],
  ['OwnPropertyNames', 'getOwnPropertyNames', 'OwnPropertyNames'],
  ['base64', 'toBase64Url', 'Base64'],
  ['user_id', 'the_user_id_map', 'user_id'],
  ['user.name', 'currentUser.name', 'User.name'],
  ['src/a.ts', '/home/x/src/a.ts:12', 'src/a.ts'],
  ['cart/total', 'myCart/totalPrice.ts', 'Cart/total'],
  ['cart/totalprice.ts', 'myCart/totalPrice.ts', 'Cart/totalPrice.ts'],
  ['größe', 'maxGröße', 'Größe'],
  ['οδός', 'ΟΔΌΣ', 'ΟΔΌΣ'],
  ['привет', 'Привет, мир', 'Привет'],
  ['検索', '全文検索エンジン', '検索'],
  ['가격', '가격은', '가격'],
  ['🎉', 'done🎉🎉', '🎉'],
  ['name="x"', '<a name="x">', 'name="x"'],
  ['"a b', 'say "a" b', '"a'],
])('%s is found in %s', (query, text, hit) => {
  expect(find(query, text)).toBe(hit);
  expect(indexWouldOffer(query, text)).toBe(true);
});

test.each([
  ['getUserName', 'get user name'],
  ['user_id', 'id of the user'],
  ['cart/index.ts', 'cart/total.ts shop/index.ts'],
  ['价格', '格价'],
  ['3f9a', '3f9a1c7e'],
])('the index does not offer %s for %s', (query, text) => expect(indexWouldOffer(query, text)).toBe(false));

const piece = fc.constantFrom(
  'get',
  'User',
  'URL',
  'a',
  'B',
  '8',
  '_',
  '-',
  '.',
  '/',
  ' ',
  '\n',
  '"',
  '(',
  '价',
  '格',
  'É',
  'ß',
  '🎉',
);
const text = fc.oneof(
  fc.array(piece, { maxLength: 14 }).map((pieces) => pieces.join('')),
  fc.string({ unit: 'binary' }),
);

test('whatever is confirmed, the index offers, so a result never depends on the rest of its chunk', () => {
  fc.assert(
    fc.property(text, text, text, (before, query, after) => {
      const whole = before + query + after;
      return find(query, whole) === undefined || indexWouldOffer(query, whole);
    }),
    SEEDED,
  );
});

test('any text that stands between spaces is found by itself', () => {
  fc.assert(
    fc.property(text, text, text, (before, query, after) => {
      fc.pre(query.trim() !== '');
      return find(query, `${before} ${query} ${after}`) !== undefined;
    }),
    SEEDED,
  );
});

test('a term set keeps each term once, at any size', () => {
  const set = createTermSet();
  for (const size of [0, 10, 50_000, 10]) {
    const terms = Array.from({ length: size }, (_, index) => Math.imul(index, 0x9e3779b1));
    for (const term of [...terms, ...terms]) set.add(term);
    expect([...set.take()]).toEqual(terms);
  }
});
