import type { Config } from '../home/config.ts';
import type { Tokens } from '../model/tokens.ts';

/** US dollars per million tokens of each kind. */
type Rates = Record<keyof Tokens, number>;
type StatedPrice = Config['prices'][string];
type ListRate = number | { base: number; tiers: { start: number; price: number }[] } | undefined;

/** Where a model's price changes: from these days on, and above these sizes of a prompt. Both are in order. */
interface PriceSteps {
  days: number[];
  tiers: number[];
}

/** Days are UTC days since 1970. */
export interface PriceList {
  /** The price of tokens of one tier; undefined for a model with no known price. */
  (model: string, tier: number, day: number, tokens: Tokens): number | undefined;
  stepsOf(model: string): PriceSteps;
}

const DAY_MS = 86_400_000;
const MAX_CACHED_MODELS = 5000;

/** Models that the price library lacks. These rates give exactly the costs that Claude Code 2.1.358 reports for them. */
const CLIENT_PRICES: Record<string, StatedPrice> = {
  'claude-opus-5-6': { input: 4, output: 20, cache_read: 0.2 },
  'claude-sonnet-5-6': { input: 2, output: 10, cache_read: 0.1 },
};

/** Cache rates that are left out follow the input's, by Anthropic's usual factors. */
const ratesOf = (price: StatedPrice): Rates => ({
  input: price.input,
  output: price.output,
  cacheRead: price.cache_read ?? price.input * 0.1,
  cacheWrite5m: price.cache_write ?? price.input * 1.25,
  cacheWrite1h: price.cache_write_1h ?? price.input * 2,
});

function rateInTier(rate: ListRate, tier: number): number | undefined {
  if (typeof rate !== 'object') return rate;
  return rate.tiers.findLast(({ start }) => start <= tier)?.price ?? rate.base;
}

export const inOrder = (steps: number[]): number[] => [...new Set(steps)].sort((a, b) => a - b);

async function createPriceList(own: Config['prices']): Promise<PriceList> {
  const { calcPrice } = await import('@pydantic/genai-prices');
  const stated = (prices: Record<string, StatedPrice>, model: string) => {
    const name = [model, model.replace(/-\d{8}$/, '')].find((candidate) => Object.hasOwn(prices, candidate));
    const price = name === undefined ? undefined : prices[name];
    return price && ratesOf(price);
  };

  function lookUp(model: string, day: number) {
    const timestamp = new Date(day * DAY_MS);
    return calcPrice({}, model, { timestamp }) ?? calcPrice({}, model, { timestamp, providerId: 'aws' });
  }

  function listedSteps(model: string): PriceSteps {
    const prices = lookUp(model, 0)?.model.prices ?? [];
    const eras = Array.isArray(prices) ? prices : [{ prices }];
    const days = eras.flatMap(({ constraint }) =>
      constraint?.type === 'start_date' ? Math.ceil(Date.parse(constraint.start_date) / DAY_MS) : [],
    );
    const tiers = eras
      .flatMap((era) => Object.values(era.prices as Record<string, ListRate>))
      .flatMap((rate) => (typeof rate === 'object' ? rate.tiers.map(({ start }) => start) : []));
    return { days: inOrder(days), tiers: inOrder(tiers) };
  }

  function listed(model: string, tier: number, day: number): Rates | undefined {
    const found = lookUp(model, day);
    const rate = (name: string) =>
      rateInTier((found?.model_price as Record<string, ListRate> | undefined)?.[name], tier);
    const [input, output] = [rate('input_mtok'), rate('output_mtok')];
    if (input === undefined || output === undefined) return undefined;
    const cacheWrite5m = rate('cache_write_mtok') ?? input;
    return {
      input,
      output,
      cacheRead: rate('cache_read_mtok') ?? input,
      cacheWrite5m,
      cacheWrite1h: rate('cache_write_1h_mtok') ?? cacheWrite5m,
    };
  }

  const models = new Map<string, { steps: PriceSteps; rates: Map<string, Rates | undefined> }>();
  function known(model: string) {
    if (models.size > MAX_CACHED_MODELS) models.clear();
    return models.getOrInsertComputed(model, () => ({ steps: listedSteps(model), rates: new Map() }));
  }

  function price(model: string, tier: number, day: number, tokens: Tokens): number | undefined {
    const { steps, rates: cache } = known(model);
    const since = steps.days.findLast((start) => start <= day) ?? 0;
    const rates = cache.getOrInsertComputed(
      `${since} ${tier}`,
      () => stated(own, model) ?? listed(model, tier, since) ?? stated(CLIENT_PRICES, model),
    );
    if (!rates) return undefined;
    const { input, output, cacheRead, cacheWrite5m, cacheWrite1h } = tokens;
    const cached = cacheRead * rates.cacheRead + cacheWrite5m * rates.cacheWrite5m + cacheWrite1h * rates.cacheWrite1h;
    return (input * rates.input + output * rates.output + cached) / 1e6;
  }
  return Object.assign(price, { stepsOf: (model: string) => known(model).steps });
}

const priceLists = new WeakMap<Config, Promise<PriceList>>();

/** The user's own prices first, then the vendors' list prices as they were on the day. */
export const priceListFor = (config: Config): Promise<PriceList> =>
  priceLists.getOrInsertComputed(config, ({ prices }) => createPriceList(prices));
