import type { JSX } from 'preact';
import type { HoldView, ResourceView } from '../../client/index.ts';
import { LIMITS } from '../../model/contract/limits.ts';
import { inline } from '../../model/display/values.ts';
import { api } from '../api.ts';
import { useOnce } from '../live.ts';
import { Notice } from '../ui/notice.tsx';
import { counted, driftTitle } from '../words.ts';

const MOST_LISTED = 10;

const DUE_WORDS = {
  sleep: 'It goes to sleep, which deletes its object.',
  wake: 'It wakes.',
  expiry: 'It expires, and is deleted.',
};

export type Subject = Pick<HoldView, 'scope' | 'name'>;

function workOf({ due, activity, drift, message }: ResourceView['status'], isWaiting: boolean): string {
  const mended = drift.filter(({ held }) => held);
  const work = [
    ...(due ? [DUE_WORDS[due]] : []),
    ...(activity?.held && !due ? ['Its operation goes on.'] : []),
    ...mended.map(
      ({ path, found, declared }) => `${driftTitle(path)} goes from ${inline(found)} to ${inline(declared)}.`,
    ),
  ];
  return work.join(' ') || (isWaiting && message) || '';
}

async function readWork({ scope, name = '' }: Subject): Promise<{ listed: [string, string][]; more: number }> {
  const narrowed = { all: {}, account: { account: name }, resource: { q: name } }[scope];
  const { items, matching } = await api.getFleet({ standing: 'waiting', limit: LIMITS.overviewItems, ...narrowed });
  const waiting = items.map((item) => item.name);
  const names = scope === 'resource' ? [name] : waiting.slice(0, MOST_LISTED);
  const resources = names.length > 0 ? (await api.listResources({ names: names.join() })).items : [];
  const work = resources.map((each): [string, string] => [each.name, workOf(each.status, waiting.includes(each.name))]);
  return { listed: work.filter(([, text]) => text), more: scope === 'resource' ? 0 : matching - names.length };
}

/** What a release lets go ahead, as the last checks found it. */
export function HeldWork({ subject }: { subject: Subject }): JSX.Element {
  const { value, problem } = useOnce(() => readWork(subject));
  if (!value) return <Notice tone={problem ? 'bad' : 'busy'}>{problem ?? 'Looking for work that waits…'}</Notice>;
  if (value.listed.length === 0)
    return <p>No work was waiting at the last check. Any that is due by now goes ahead.</p>;
  return (
    <Notice tone="warn" title="Once no hold is left, this goes ahead within seconds">
      <ul>
        {value.listed.map(([name, work]) => (
          <li key={name}>
            <strong>{name}</strong>: {work}
          </li>
        ))}
      </ul>
      {value.more > 0 && <p>So does the work of {counted(value.more, 'more resource')}.</p>}
    </Notice>
  );
}
