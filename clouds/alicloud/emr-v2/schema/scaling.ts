import * as z from 'zod';
import { field, omissible } from '../../../../model/spec/fields.ts';
import { pairs, sameTime, text, timeOfDay } from './values.ts';

/** The API needs a start time, so a rule without one gets this time in the past. */
export const ALREADY_STARTED = Date.UTC(2020, 0, 1);

const moment = z.int().min(1e12, 'must be milliseconds since 1970, such as 1798761600000');

const timeTrigger = z.strictObject({
  launch_time: field(timeOfDay, 'The time of day at which the rule fires.', { same: sameTime }),
  start_time: field(
    omissible(moment),
    'When the rule comes into force, in milliseconds since 1970. At once if unset.',
    {
      resetsTo: ALREADY_STARTED,
    },
  ),
  end_time: field(omissible(moment), 'When the rule lapses, in milliseconds since 1970.'),
  launch_expiration_time: field(z.int().min(0).max(3600).optional(), 'Seconds for which a failed run is retried.'),
  recurrence_type: field(
    z.enum(['MINUTELY', 'HOURLY', 'DAILY', 'WEEKLY', 'MONTHLY']).optional(),
    'How the rule repeats.',
  ),
  recurrence_value: field(omissible(text), 'When it repeats: every so many days (`1`), or on which (`MON,FRI`).'),
});

const condition = z.strictObject({
  metric_name: field(text, 'A metric such as `yarn_resourcemanager_queue_PendingVCores`.'),
  statistics: field(z.enum(['MAX', 'MIN', 'AVG']), 'How the samples of one window are combined.'),
  comparison_operator: field(z.enum(['EQ', 'NE', 'GT', 'LT', 'GE', 'LE']), 'How the result is held to the threshold.'),
  threshold: field(z.number(), 'The value to compare with.'),
  tags: field(pairs.optional(), 'Narrows the metric, as to one queue or partition.', { key: 'key' }),
});

const timeConstraint = z.strictObject({
  start_time: field(omissible(timeOfDay), 'The time of day at which the span opens.', { same: sameTime }),
  end_time: field(omissible(timeOfDay), 'The time of day at which it closes.', { same: sameTime }),
});

const metricsTrigger = z.strictObject({
  time_window: field(z.int().min(30).max(1800), 'Seconds in one window of samples.'),
  evaluation_count: field(z.int().min(1).max(5), 'How many windows must meet the conditions.'),
  cool_down_interval: field(z.int().min(0).max(10_800).optional(), 'Seconds before the rule may fire again.'),
  condition_logic_operator: field(z.enum(['And', 'Or']).optional(), 'Whether all conditions must hold, or any one.', {
    resetsTo: 'Or',
  }),
  time_constraints: field(z.array(timeConstraint).optional(), 'The spans of the day in which the rule is in force.'),
  conditions: field(z.array(condition).optional(), 'What the metrics must show.'),
});

const scalingRule = z.strictObject({
  rule_name: field(text, 'Unique in the policy.'),
  trigger_type: field(z.enum(['TIME_TRIGGER', 'METRICS_TRIGGER']), 'Which of the two trigger blocks the rule has.'),
  activity_type: field(z.enum(['SCALE_OUT', 'SCALE_IN']), 'Whether the rule adds nodes or removes them.'),
  adjustment_type: field(
    z.enum(['CHANGE_IN_CAPACITY', 'EXACT_CAPACITY']).optional(),
    'Whether `adjustment_value` is a difference or the size to reach.',
    { read: 'sometimes', resetsTo: 'CHANGE_IN_CAPACITY' },
  ),
  adjustment_value: field(z.int().min(1).max(5000), 'A number of nodes.'),
  min_adjustment_value: field(z.int().min(0).optional(), 'The fewest nodes that a scale-out will settle for.', {
    read: 'never',
  }),
  time_trigger: field(timeTrigger.optional(), 'Fires by the clock.'),
  metrics_trigger: field(metricsTrigger.optional(), 'Fires by load.'),
});

/** The highest `max_capacity`, which is also what a policy without one has. */
export const MOST_CAPACITY = 2000;

const capacity = z.int().min(0).max(MOST_CAPACITY).optional();

const constraints = z.strictObject({
  max_capacity: field(capacity, 'The most nodes that the group may have.', { resetsTo: MOST_CAPACITY }),
  min_capacity: field(capacity, 'The fewest nodes that the group may have.', { resetsTo: 0 }),
});

export const scalingPolicy = z.strictObject({
  scaling_rules: field(z.array(scalingRule).max(100).optional(), 'When to add and remove nodes.', { key: 'rule_name' }),
  constraints: field(constraints.optional(), 'The bounds within which the rules act.', { resetsTo: {} }),
});

export type ScalingRule = z.infer<typeof scalingRule>;
export type ScalingPolicy = z.infer<typeof scalingPolicy>;
