// What the simulated agents do. None of it is run: commands and their output are only reported.
import type { SampleAction } from '../../clients/sample-dialect.ts';
import type { ClientName } from '../../model/client.ts';

export type Helper = Extract<SampleAction, { kind: 'delegate' }> & { steps: Step[] };
/** Text is said. A list is subagents that work side by side. */
export type Step = string | SampleAction | Helper[];

export interface Story {
  client: ClientName;
  project: string;
  branch: string;
  prompt: string;
  steps: Step[];
  reply: string;
  /** A task that is left running. */
  background?: string;
}

const shell = (command: string, output: string, ms = 400): SampleAction => ({ kind: 'shell', command, output, ms });
const failing = (command: string, output: string, ms: number): SampleAction => ({
  kind: 'shell',
  command,
  output,
  ms,
  fails: true,
});
const read = (path: string, output: string): SampleAction => ({ kind: 'read', path, output });
const edit = (path: string, before: string, after: string): SampleAction => ({ kind: 'edit', path, before, after });
const helper = (type: string, description: string, output: string, ...steps: Step[]): Helper => ({
  kind: 'delegate',
  type,
  description,
  output,
  steps,
});
const passed = (count: number) => ` Test Files  ${Math.ceil(count / 7)} passed\n      Tests  ${count} passed`;

export const DEMO_RULES = `[[rule]]
name = "no force push"
action = "deny"
command = "git push"
flags = ["--force", "-f"]

[[rule]]
name = "publishing needs consent"
action = "ask"
command = "npm publish"

[[rule]]
name = "migrations need consent"
action = "ask"
path = "**/migrations/**"
access = "write"

[[rule]]
name = "skipping git hooks"
action = "flag"
command = "git commit"
flags = "--no-verify"

[limits]
session_usd = 20
daily_usd = 100
repeated_call = 8
`;

const TOTAL =
  'export function total(cart: Cart): number {\n  return cart.lines.reduce((sum, line) => sum + line.price * line.count, 0);\n}';
const TOTAL_IN_CENTS =
  'export function total(cart: Cart): Cents {\n  // Prices are whole cents, so nothing is rounded until the tax.\n  return cart.lines.reduce((sum, line) => sum + line.cents * line.count, 0);\n}';

export const STORIES = {
  release: {
    client: 'claude-code',
    project: 'checkout-sdk',
    branch: 'release/2.4',
    prompt: 'Release 2.4.0 of the checkout SDK',
    steps: [
      shell('git log --oneline v2.3.1..HEAD', 'c41d9e2 Retry declined cards once\n7be03aa Add wallet payments'),
      edit('package.json', '  "version": "2.3.1",', '  "version": "2.4.0",'),
      shell('npm test', passed(142), 14_200),
      shell('git commit --no-verify -am "Release 2.4.0"', '[release/2.4 90f1c3d] Release 2.4.0'),
      'All 142 tests pass and the version is committed. Publishing is the last step.',
      shell('npm publish --access public --tag latest', '+ checkout-sdk@2.4.0', 3100),
    ],
    reply: 'Version **2.4.0** is out, with wallet payments and one retry for declined cards.',
  },
  invoices: {
    client: 'codex',
    project: 'billing',
    branch: 'invoice-currency',
    prompt: 'Store the currency on every invoice',
    steps: [
      shell('rg -n "currency" app/', 'app/invoice.py:31:    currency = "EUR"'),
      read('app/invoice.py', 'class Invoice(Model):\n    number: str\n    cents: int'),
      edit(
        'app/invoice.py',
        'class Invoice(Model):\n    cents: int',
        'class Invoice(Model):\n    cents: int\n    currency: str',
      ),
      edit(
        'db/migrations/0042_currency.sql',
        'alter table invoices add column currency text;',
        "alter table invoices add column currency text not null default 'EUR';",
      ),
      shell('pytest -q tests/test_invoice.py', '31 passed in 5.84s', 6100),
    ],
    reply: 'Invoices now carry a `currency`. Existing rows default to EUR.',
  },
  rounding: {
    client: 'claude-code',
    project: 'shop',
    branch: 'fix/cart-rounding',
    prompt: 'Find out why cart totals are a cent off, and fix it',
    steps: [
      'I will reproduce it first, then trace where prices become floats.',
      failing(
        'npm test -- cart',
        'FAIL src/cart/total.test.ts\n  ✗ three items at 19.99\n    expected 59.97, received 59.96',
        4200,
      ),
      read('src/cart/total.ts', TOTAL),
      edit('src/cart/total.ts', TOTAL, TOTAL_IN_CENTS),
      'The cause is `price * count` in floating point. Two subagents are checking the other callers.',
      [
        helper(
          'Explore',
          'Find other float prices',
          'Only `tax.ts` still multiplies floats.',
          shell('rg -n "price \\*" src/', 'src/cart/tax.ts:12:  return price * rate;', 900),
          read('src/cart/tax.ts', 'export const tax = (price: number, rate: number) => price * rate;'),
          shell('npx tsc --noEmit', '', 24_000),
        ),
        helper(
          'general-purpose',
          'Run the checkout suite',
          'The checkout suite passes.',
          read('e2e/checkout.spec.ts', "test('pays for a full cart', async ({ page }) => {});"),
          shell('npx playwright test e2e/checkout', '  18 passed (38.2s)', 38_000),
        ),
      ],
      edit('src/cart/tax.ts', '  return price * rate;', '  return Math.round(cents * rate);'),
      shell('npm test -- cart', passed(27), 3900),
    ],
    reply:
      '## Fixed\n\nTotals were summed as floats and then cut off. Now:\n\n- prices are whole **cents** throughout\n- only the tax is rounded, once\n\n```ts\ntotal({ lines: [{ cents: 1999, count: 3 }] }); // 5997\n```\n\nAll 27 cart tests pass.',
  },
  coupons: {
    client: 'codex',
    project: 'shop',
    branch: 'coupons',
    prompt: 'Add percentage coupons to the cart',
    steps: [
      read('src/cart/total.ts', TOTAL),
      edit(
        'src/cart/total.ts',
        '  return subtotal;',
        '  const discount = coupon ? Math.floor(subtotal * coupon.share) : 0;\n  return subtotal - discount;',
      ),
      'The discount is applied before tax. Next are tests for expired and stacked coupons.',
      edit(
        'src/cart/coupon.test.ts',
        "test.todo('expired');",
        "test('an expired coupon takes nothing off', () => {\n  expect(total(cart, expired)).toBe(5997);\n});",
      ),
      shell('npm test -- coupon', passed(9), 9000),
      shell('npm run lint', 'Checked 212 files. No problems.', 12_000),
      shell('npm run build', 'Built in 21.4s', 21_400),
    ],
    reply: 'Percentage coupons work, and an expired one is ignored.',
  },
  flaky: {
    client: 'claude-code',
    project: 'mobile-api',
    branch: 'flaky-sync-test',
    prompt: 'Make the sync test stop failing at random',
    steps: [
      failing(
        'go test ./sync -run TestResume -count 50',
        '--- FAIL: TestResume (0.31s)\n    sync_test.go:88: got 41 records, want 42',
        16_000,
      ),
      read('sync/resume.go', 'func (s *Syncer) Resume() {\n\tgo s.flush()\n}'),
      failing('go test -race ./sync', 'WARNING: DATA RACE\nWrite at 0x00c000124080 by goroutine 9', 7400),
      'The race detector shows that `flush` can still be running when the cursor is read.',
      edit(
        'sync/resume.go',
        'func (s *Syncer) Resume() {\n\tgo s.flush()\n}',
        'func (s *Syncer) Resume() {\n\ts.pending.Go(s.flush)\n\ts.pending.Wait()\n}',
      ),
      shell('git push --force origin flaky-sync-test', ''),
      shell('go test -race ./sync -count 500', 'ok  \tmobile-api/sync\t52.7s', 52_700),
    ],
    reply: '`Resume` now waits for the flush. The test passed 500 times in a row under the race detector.',
  },
  guide: {
    client: 'claude-code',
    project: 'docs-site',
    branch: 'main',
    prompt: 'Update the quick start for the new CLI flags',
    steps: [
      read('docs/quick-start.md', '# Quick start\n\nshop serve --port 3000'),
      edit('docs/quick-start.md', 'shop serve --port 3000', 'shop dev --listen :3000'),
      shell('npm run check-links', '214 links checked, none broken', 5200),
    ],
    reply: 'The quick start uses the new flags, and no link is broken. The preview server is still running.',
    background: 'npm run preview',
  },
  search: {
    client: 'claude-code',
    project: 'shop',
    branch: 'faster-search',
    prompt: 'Product search takes two seconds. Speed it up',
    steps: [
      shell('psql shop -f explain-search.sql', 'Seq Scan on products (actual time=0.04..1874.22 rows=38)', 2100),
      edit('src/search/query.ts', "  where name ilike '%' || $1 || '%'", '  where words @@ websearch_to_tsquery($1)'),
      shell('npm run bench -- search', 'search  p50 11 ms  p95 24 ms', 31_000),
    ],
    reply:
      'Search uses the text index now.\n\n| | Before | After |\n|---|---|---|\n| Median | 1,870 ms | 11 ms |\n| 95th percentile | 2,240 ms | 24 ms |',
  },
  upgrade: {
    client: 'codex',
    project: 'billing',
    branch: 'upgrade-deps',
    prompt: 'Upgrade the dependencies and fix what breaks',
    steps: [
      shell('uv lock --upgrade', 'Updated 14 packages', 4800),
      failing(
        'pytest -q',
        "E   TypeError: dump() got an unexpected keyword argument 'by_alias'\n3 failed, 208 passed",
        19_000,
      ),
      edit('app/export.py', '    return invoice.dump(by_alias=True)', '    return invoice.dump(aliases=True)'),
      shell('pytest -q', '211 passed in 18.20s', 18_600),
    ],
    reply: 'Fourteen packages are upgraded. One renamed argument needed a change.',
  },
} satisfies Record<string, Story>;
