import type { Switch } from './cloud.ts';
import { SIMULATORS } from './registry.ts';

const SHARED: Record<string, Switch> = {
  list_lag_seconds: { default: 0, about: 'How long a new object stays out of lists and searches.', unconfirmed: [45] },
  keeps_bill: { default: false, about: 'The clouds add up what they would charge, at their made-up prices.' },
  rate_limits: { default: false, about: 'Throttle at the rates that the vendors document.' },
};

export const SWITCHES: Record<string, Switch> = Object.assign({}, SHARED, ...SIMULATORS.map((each) => each.switches));
