import * as z from 'zod';

const money = z.number().nullable();
const currency = z.string().nullable().describe('Null where nothing has a price.');

export const unpricedView = z.object({
  type: z.enum(['machine', 'disk', 'fee']),
  item: z.string(),
  reason: z.string(),
});

const caveats = {
  estimate: z.literal(true),
  unpriced: z.array(unpricedView).describe('What has no price, and is in no figure.'),
  excludes: z.array(z.string()).describe('What is billed too, and never estimated.'),
};

export const costView = z.object({
  currency,
  before: money.describe(
    'For a month of 730 hours, as the resource was last applied. Null where nothing of it has a price.',
  ),
  after: money.describe('The same, by this manifest.'),
  range: z
    .object({ least: z.number(), most: z.number() })
    .optional()
    .describe('`after`, with every autoscaler at its lowest and at its highest.'),
  lifetime: z.object({ hours: z.number(), amount: z.number() }).optional().describe('From now to its expiry.'),
  extras: z
    .array(
      z.object({
        cause: z.enum(['overlap', 'surge']),
        hourly: z.number(),
        amount: money.describe('Null where its length is not known.'),
      }),
    )
    .optional()
    .describe('What runs besides for a time.'),
  lines: z
    .array(z.object({ group: z.string(), item: z.string(), count: z.number(), monthly: money }))
    .describe('`after`, in parts. Under a schedule, `count` is an average.'),
  ...caveats,
});

export const COST_GROUPINGS = ['resource', 'kind', 'account', 'workspace', 'team'] as const;

const spending = z.object({
  currency,
  spent: money,
  monthly_rate: money.describe('What runs now, for 730 hours.'),
  saved: money.describe('By sleep and scheduled sizes, against running as declared. A larger size counts against it.'),
});

export const costReportView = z.object({
  since: z.string().describe('The start of a day in UTC.'),
  until: z.string(),
  by: z.string(),
  items: z.array(
    spending.extend({
      key: z.string().nullable().describe('Null for what has no workspace, team or such tag.'),
      node_hours: z.number(),
      unpriced: z.array(z.string()),
    }),
  ),
  totals: z.array(spending).describe('One for each currency.'),
  daily: z
    .array(
      z.object({
        key: z.string().nullable(),
        others: z.literal(true).optional().describe('It stands for all but the seven dearest of its currency.'),
        currency: z.string(),
        spent: z.array(z.number()),
        saved: z.array(z.number()),
      }),
    )
    .optional()
    .describe('With `daily`: an amount for each day from `since`.'),
  waste: z.array(
    z.object({
      resource: z.string(),
      cause: z.enum(['failed', 'surplus', 'kept', 'overlap']).describe('More may be added.'),
      summary: z.string(),
      currency,
      monthly_rate: money,
    }),
  ),
  ...caveats,
});

export type UnpricedView = z.infer<typeof unpricedView>;
export type CostView = z.infer<typeof costView>;
export type CostReportView = z.infer<typeof costReportView>;
