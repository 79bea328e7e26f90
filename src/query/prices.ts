import type { Config } from '../home/config.ts';
import type { Tokens } from '../model/tokens.ts';

/** US dollars per million tokens of each kind. */
type Rates = Record<keyof Tokens, number>;
type StatedPrice = Config['prices'][string];
type ListRate = number | { base: number; tiers: { start: number; price: number }[] } | undefined;

/** The price of tokens of one tier, on one UTC day since 1970; undefined for a model with no known price. */
export type PriceList = (model: string, tier: number, day: number, tokens: Tokens) => number | undefined;

const DAY_MS = 86_400_000;
const MAX_CACHED_RATES = 20_000;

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

async function createPriceList(own: Config['prices']): Promise<PriceList> {
  const { calcPrice } = await import('@pydantic/genai-prices');
  const stated = (prices: Record<string, StatedPrice>, model: string) => {
    const name = [model, model.replace(/-\d{8}$/, '')].find((candidate) => Object.hasOwn(prices, candidate));
    const price = name === undefined ? undefined : prices[name];
    return price && ratesOf(price);
  };

  function listed(model: string, tier: number, day: number): Rates | undefined {
    const timestamp = new Date(day * DAY_MS);
    const found = calcPrice({}, model, { timestamp }) ?? calcPrice({}, model, { timestamp, providerId: 'aws' });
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

  const cache = new Map<string, Rates | undefined>();
  return (model, tier, day, tokens) => {
    if (cache.size > MAX_CACHED_RATES) cache.clear();
    const rates = cache.getOrInsertComputed(
      `${day} ${tier} ${model}`,
      () => stated(own, model) ?? listed(model, tier, day) ?? stated(CLIENT_PRICES, model),
    );
    if (!rates) return undefined;
    const { input, output, cacheRead, cacheWrite5m, cacheWrite1h } = tokens;
    const cached = cacheRead * rates.cacheRead + cacheWrite5m * rates.cacheWrite5m + cacheWrite1h * rates.cacheWrite1h;
    return (input * rates.input + output * rates.output + cached) / 1e6;
  };
}

const priceLists = new WeakMap<Config, Promise<PriceList>>();

/** The user's own prices first, then the vendors' list prices as they were on the day. */
export const priceListFor = (config: Config): Promise<PriceList> =>
  priceLists.getOrInsertComputed(config, ({ prices }) => createPriceList(prices));
