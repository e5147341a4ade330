/** Prices come from the price file or else from the cloud, whose answers are kept for a day. Nothing here throws. */
import type { Article, Price, Unpriced } from '../../../model/billing.ts';
import { CloudError } from '../../../model/cloud.ts';
import { needsListPrice, pricePaid } from '../../../model/cost/price-file.ts';
import { isPriced, keyOf, type PriceOf } from '../../../model/cost/usage.ts';
import type { Kind } from '../../../model/kind.ts';
import { digest } from '../../../model/spec/digest.ts';
import { type Quote, readQuotes, writeQuote } from '../../store/prices.ts';
import type { Address } from '../../store/records/resource.ts';
import { Provider } from '../provider/provider.ts';
import { remember, type Services } from '../services.ts';
import { clip } from '../text.ts';

/** All real time, at any speed. */
const FRESH_MS = 86_400_000;
const REMEMBERED_MS = 3_600_000;
/** So that a cloud that is down delays one plan, and not each of a hundred. */
const FAILURE_REMEMBERED_MS = 300_000;
const PLAN_BUDGET_MS = 3000;

type Answer = (Price | Unpriced) & { isOld?: true };

interface Lookup {
  services: Services;
  kind: Kind;
  address: Address;
  budgetMs: number;
}

const NOT_ASKED: Unpriced = { reason: 'its price was not looked up' };

/** Prices differ by account, since a cloud answers with the account's discounts. */
const idOf = ({ kind, address }: Lookup, article: Article): string =>
  digest([kind.cloud.name, address.account, address.region, article]);

async function askCloud({ services, kind, address, budgetMs }: Lookup, articles: Article[]): Promise<Answer[]> {
  const deadline = services.now() + budgetMs;
  const timeLeft = (): number => Math.min(services.timeLeft(), deadline - services.now());
  const provider = new Provider({ ...services, timeLeft }, kind, address);
  try {
    const answers = await provider.call((client) => kind.billing.pricesOf(client, articles));
    return await Promise.all(
      answers.map(async (each) => (isPriced(each) ? each : { reason: clip(await provider.scrub(each.reason), 300) })),
    );
  } catch (error) {
    if (!(error instanceof CloudError)) throw error;
    return articles.map(() => ({ reason: clip(error.message, 300) }));
  }
}

/** An old price serves while a new one cannot be had. */
async function lookUp(lookup: Lookup, articles: Article[]): Promise<Map<string, Answer>> {
  const { services } = lookup;
  const ids = articles.map((article) => idOf(lookup, article));
  const quotes = await readQuotes(services, ids);
  const isFresh = (quote: Quote | undefined): boolean => services.now() < (quote?.at ?? -Infinity) + FRESH_MS;
  const due = articles.filter((article) => !isFresh(quotes.get(idOf(lookup, article))));
  const answers = new Map<string, Answer>(quotes);
  const found = due.length > 0 ? await askCloud(lookup, due) : [];
  const storing = due.map(async (article, index) => {
    const [id, answer = NOT_ASKED] = [idOf(lookup, article), found[index]];
    const old = quotes.get(id);
    answers.set(id, old && !isPriced(answer) ? { ...old, isOld: true } : answer);
    if (isPriced(answer)) await writeQuote(services, id, { ...answer, at: services.now() });
  });
  // A price that is not kept is only asked for again.
  await Promise.allSettled(storing);
  return answers;
}

async function listPrices(lookup: Lookup, articles: Article[]): Promise<Map<string, Answer>> {
  const { services } = lookup;
  const missed: Article[] = [];
  let batch: Promise<Map<string, Answer>> | undefined;
  // It starts once every article has been tried against the memory.
  const loadMissed = (): Promise<Map<string, Answer>> =>
    (batch ??= Promise.resolve()
      .then(() => lookUp(lookup, missed))
      .catch((error: unknown) => {
        services.log.warn('Prices could not be looked up', { error: String(error) });
        return new Map();
      }));
  const keptFor = (answer: Answer): number =>
    isPriced(answer) && !answer.isOld ? REMEMBERED_MS : FAILURE_REMEMBERED_MS;
  const answers = articles.map(async (article) => {
    const id = idOf(lookup, article);
    const answer = await remember(services, `price ${id}`, keptFor, async () => {
      missed.push(article);
      return (await loadMissed()).get(id) ?? NOT_ASKED;
    });
    return [keyOf(article), answer] as const;
  });
  return new Map(await Promise.all(answers));
}

/** What is paid for each of these articles in one account and region. */
export async function pricesOf(
  services: Services,
  kind: Kind,
  address: Address,
  articles: Article[],
  budgetMs: number = PLAN_BUDGET_MS,
): Promise<PriceOf> {
  const { prices: file } = services;
  const market = { cloud: kind.cloud.name, account: address.account, region: address.region };
  const distinct = [...new Map(articles.map((article) => [keyOf(article), article])).values()];
  const wanted = distinct.filter((article) => needsListPrice(file, market, article));
  const listed = await listPrices({ services, kind, address, budgetMs }, wanted);
  const paid = new Map(
    distinct.map((each) => [keyOf(each), pricePaid(file, market, each, listed.get(keyOf(each)) ?? NOT_ASKED)]),
  );
  return (article) => paid.get(keyOf(article)) ?? NOT_ASKED;
}
