import * as z from 'zod';
import { region } from '../accounts.ts';
import { LIMITS } from '../contract/limits.ts';
import { field, RESOURCE_NAME, RESOURCE_NAME_RULE } from '../spec/fields.ts';
import type { Block } from '../spec/paths.ts';
import { DURATION_RULE, secondsOf } from './duration.ts';

const name = z.string().regex(RESOURCE_NAME, RESOURCE_NAME_RULE);
const duration = z.string().refine((text) => secondsOf(text) !== undefined, DURATION_RULE);

const overlap = z
  .string()
  .refine(
    (text) => /^(manual|0[smhd]?)$/.test(text) || secondsOf(text) !== undefined,
    'must be 0, manual, or a duration such as 90m or 3d',
  );

const policy = z.strictObject({
  drift: field(
    z.enum(['report', 'correct', 'enforce']).default('correct'),
    '`report` never writes on its own; `correct` mends what removes nothing; `enforce` also shrinks and rebuilds.',
  ),
  on_delete: field(
    z.enum(['delete', 'keep']).default('delete'),
    '`keep` makes a delete forget the object and leave it running.',
  ),
  protect: field(z.boolean().default(false), 'Blocks delete, replacement, sleep and expiry.'),
  paused: field(z.boolean().default(false), 'No checks or schedules; requests still work.'),
  ignore: field(
    z.array(z.string()).max(100).default([]),
    "Field paths that are set at create and then left alone. Terraform's `ignore_changes` can be copied here as it is.",
  ),
  retry: field(
    duration.optional(),
    'How long to keep trying a failed apply whose cause can pass: stock, quota, an outage or a credential.',
  ),
  replace: field(
    z.enum(['delete_first', 'create_first']).optional(),
    '`create_first` deletes the old object only once the new one is ready. Without it, `delete_first`.',
  ),
  overlap: field(
    overlap.optional(),
    'With `create_first`: how long both objects run once the new one is ready, or `manual`. Without it, 0.',
  ),
  roll: field(z.boolean().optional(), 'An apply also replaces the outdated nodes.'),
  surge: field(
    z.int().min(1).max(LIMITS.surge).optional(),
    'How many nodes a roll adds and replaces at a time. Without it, 1.',
  ),
  drain: field(duration.optional(), "Evicts a TKE node's pods before Drover removes it, and waits this long for that."),
});

const rule = z.strictObject({
  at: field(z.string().max(100), 'Five cron fields: minute, hour, day of the month, month, day of the week.'),
  state: field(z.enum(['present', 'absent']).optional(), '`absent` deletes the object, and `present` builds it again.'),
  set: field(z.record(z.string(), z.unknown()).optional(), 'Values by field path.'),
});

/** All of a manifest but its spec, which the kind defines. */
export const envelope = z.strictObject({
  kind: field(z.string(), "Terraform's resource type."),
  name: field(name, 'Unique in this control plane.'),
  renamed_from: field(name.optional(), 'Renames that resource to this one, if there is none of this name yet.'),
  account: field(name.default('default'), "One of the accounts configured for the kind's cloud."),
  region: field(region.optional(), 'For Alibaba and Tencent. Azure has `spec.location`.'),
  external_id: field(
    z.string().max(1000).optional(),
    'Makes the first apply adopt this object instead of creating one.',
  ),
  spec: field(z.unknown().optional(), "Terraform's arguments, under Terraform's names."),
  policy: field(policy.prefault({}), 'What Drover may do by itself.'),
  timeouts: field(
    z
      .strictObject({ create: duration.optional(), update: duration.optional(), delete: duration.optional() })
      .optional(),
    'Deadlines, such as `90m`.',
  ),
  schedule: field(
    z
      .strictObject({
        timezone: field(z.string().max(64).default('UTC'), 'An IANA name such as `Europe/Berlin`.'),
        rules: field(
          z.array(rule).min(1).max(LIMITS.scheduleRules),
          'The last to have fired decides, per state and per field.',
        ),
      })
      .optional(),
    'When to sleep, wake and resize.',
  ),
  ttl: field(duration.optional(), 'Deletes the resource this long after its first apply.'),
  expires_at: field(
    z.iso.datetime({ offset: true, error: 'must be a time with a zone, such as 2027-01-31T18:00:00Z' }).optional(),
    'Deletes the resource at this time.',
  ),
});

export type Manifest = Omit<z.infer<typeof envelope>, 'spec'> & { spec: Block };
export type Policy = Manifest['policy'];
export type Schedule = NonNullable<Manifest['schedule']>;
