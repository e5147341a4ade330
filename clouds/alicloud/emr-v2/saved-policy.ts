/** A scaling policy in EMR's own words, so that putting it back loses nothing that the schema lacks. */
import type { Partly } from '../../../model/kind.ts';
import { asBlock, asList, type Block } from '../../../model/spec/paths.ts';
import { ALREADY_STARTED, type ScalingRule } from './schema/scaling.ts';

/** The parameters of PutAutoScalingPolicy. */
export interface SavedPolicy {
  Constraints: Block;
  ScalingRules: Block[];
}

/** A reply may have both triggers, and zeros for the times that are unset. A request takes neither. */
function withUsedTrigger({ TimeTrigger, MetricsTrigger, ...rule }: Block): Block {
  if (rule.TriggerType === 'METRICS_TRIGGER') return { ...rule, MetricsTrigger };
  if (rule.TriggerType !== 'TIME_TRIGGER') return rule;
  const clock = asBlock(TimeTrigger);
  const times = { StartTime: clock.StartTime || ALREADY_STARTED, EndTime: clock.EndTime || undefined };
  return { ...rule, TimeTrigger: { ...clock, ...times } };
}

/** No read returns a rule's minimum, so that comes from the last `declared` rule of its name, which is an applied one. */
export function savePolicy(reply: object, declared: Partly<ScalingRule>[]): SavedPolicy {
  const minimumOf = (name: unknown): number | undefined =>
    declared.findLast(({ rule_name }) => rule_name === name)?.min_adjustment_value;
  const { Constraints, ScalingRules } = asBlock(reply);
  const rules = asList(ScalingRules)
    .map(asBlock)
    .map((rule) => ({ MinAdjustmentValue: minimumOf(rule.RuleName), ...withUsedTrigger(rule) }));
  const policy = { Constraints: asBlock(Constraints), ScalingRules: rules };
  return JSON.parse(JSON.stringify(policy, (_key, value) => (value === '' ? undefined : value)));
}
