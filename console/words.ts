import type { OperationView, Purpose, ResourceView, TransitionView } from '../client/index.ts';
import { purposeOf } from '../model/display/operations.ts';
import { transitionText } from '../model/display/transitions.ts';

const CLOUD_TITLES: Record<string, string> = {
  alicloud: 'Alibaba Cloud',
  azure: 'Azure',
  tencentcloud: 'Tencent Cloud',
} satisfies Record<ResourceView['status']['cloud'], string>;

const CAUSE_TITLES: Partial<Record<OperationView['cause'], string>> = {
  drift: 'Drift correction',
  schedule: 'Scheduled change',
  'late-create': 'Recovery of a late create',
};

const PURPOSE_TITLES: Partial<Record<Purpose, string>> = {
  replace: 'Replacement',
  expire: 'Expiry',
  promote: 'Promotion',
  restore: 'Clean-up',
};

const STATE_WORDS = { present: 'Wakes', absent: 'Sleeps', expired: 'Expires' };

export const cloudTitle = (cloud: string): string => CLOUD_TITLES[cloud] ?? cloud;
export const kindTitle = (kind: string): string => TITLES_BY_KIND[kind] ?? kind;
export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Unlike the CLI's, it groups thousands. */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function operationTitle(operation: OperationView): string {
  const purpose = purposeOf(operation);
  const byCause = purpose === 'create' || purpose === 'update' ? CAUSE_TITLES[operation.cause] : undefined;
  return byCause ?? PURPOSE_TITLES[purpose] ?? capitalised(purpose);
}

export const transitionVerb = ({ state }: TransitionView): string => (state ? STATE_WORDS[state] : 'Changes');

export const transitionSentence = (transition: TransitionView): string => transitionText(transition, STATE_WORDS);

/** Two entries of the drift are about the whole object, and not field paths. */
export function driftTitle(path: string): string {
  if (path === '(object)') return 'Gone from the cloud';
  return path === '(duplicates)' ? 'A duplicate exists' : path;
}
