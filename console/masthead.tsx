import type { JSX } from 'preact';
import { useContext, useEffect } from 'preact/hooks';
import type { Hosting } from '../model/contract/hosting.ts';
import { callerName } from '../model/display/operations.ts';
import { awaitsCaller, PENDING_CHANGED, readPending } from './approvals/pending.ts';
import { Caller } from './caller.ts';
import { useLive } from './live.ts';

const SECTIONS = {
  '/': 'Fleet',
  '/approvals': 'Approvals',
  '/cost': 'Cost',
  '/history': 'History',
  '/secrets': 'Secrets',
  '/accounts': 'Accounts',
};

/** Long, since every open tab polls. The approvals page polls more often, and sends `PENDING_CHANGED`. */
const COUNT_EVERY_MILLISECONDS = 60_000;

function AwaitedCount(): JSX.Element | null {
  const { value = [], refresh } = useLive({ read: readPending, pause: () => COUNT_EVERY_MILLISECONDS });
  useEffect(() => {
    addEventListener(PENDING_CHANGED, refresh);
    return () => removeEventListener(PENDING_CHANGED, refresh);
  }, []);
  const count = value.filter(awaitsCaller).length;
  if (count === 0) return null;
  return (
    <span class="count">
      {count}
      <span class="unseen"> waiting for you</span>
    </span>
  );
}

export function Masthead({ path, hosting }: { path: string; hosting?: Hosting }): JSX.Element {
  const caller = useContext(Caller)?.caller;
  const current = Object.keys(SECTIONS).findLast((section) => path.startsWith(section));
  return (
    <header class="masthead">
      <a class="brand" href="/">
        <img src="/icon.svg" alt="" width={26} height={26} />
        Drover
      </a>
      <nav aria-label="Sections">
        {Object.entries(SECTIONS).map(([section, title]) => (
          <a key={section} href={section} aria-current={section === current}>
            {title}
            {section === '/approvals' && <AwaitedCount />}
          </a>
        ))}
      </nav>
      {hosting && (
        <span class="plane">
          {caller && `${callerName(caller)} · `}
          {hosting.deployed?.replace('https://', '') ?? 'Local stack'}
        </span>
      )}
    </header>
  );
}
