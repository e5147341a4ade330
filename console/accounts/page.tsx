import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { AccountView, DiagnosisView } from '../../client/index.ts';
import { api } from '../api.ts';
import { HoldDialog, Holds } from '../holds/holds.tsx';
import { useLive, useOnce } from '../live.ts';
import { addressOf } from '../routing.ts';
import { Tag } from '../ui/badge.tsx';
import { Buttons } from '../ui/buttons.tsx';
import { useDialogs } from '../ui/dialog.tsx';
import { Notice } from '../ui/notice.tsx';
import { Card, Freshness, Heading } from '../ui/page.tsx';
import { cloudTitle, counted } from '../words.ts';

function Findings({
  title,
  tone,
  lines,
}: {
  title: string;
  tone: 'bad' | 'warn';
  lines: string[];
}): JSX.Element | null {
  if (lines.length === 0) return null;
  return (
    <Notice tone={tone} title={title}>
      {lines.map((line) => (
        <p key={line}>{line}</p>
      ))}
    </Notice>
  );
}

function Diagnosis({ diagnosis }: { diagnosis: DiagnosisView }): JSX.Element {
  const { problems, regions, orphans, missing_permissions } = diagnosis;
  return (
    <>
      {problems.length === 0 && (
        <Notice tone="good" title="Drover can sign in and read">
          {regions.length > 0 && `It looked in ${regions.join(', ')}.`}
        </Notice>
      )}
      <Findings tone="bad" title="Drover cannot work here" lines={problems} />
      <Findings
        tone="bad"
        title="Built by Drover, and in no resource's record"
        lines={orphans.map(({ name, external_id }) => `${name} (${external_id})`)}
      />
      <Findings tone="warn" title="Permissions that it goes on without" lines={missing_permissions} />
    </>
  );
}

/** It calls the cloud, so it is read once. */
function Health({ account: { cloud, name } }: { account: AccountView }): JSX.Element {
  const { value: fleet } = useOnce(() => api.getFleet({ cloud, account: name, limit: 0 }));
  const { value: diagnosis } = useOnce(() => api.diagnose(cloud, name).catch((error: Error) => error));
  const link = (phase: string, text: string): JSX.Element => (
    <a href={addressOf('/', { cloud, account: name, phase })}>{text}</a>
  );
  return (
    <>
      {fleet && (
        <p class="references">
          {link('', counted(fleet.matching, 'resource'))}
          {fleet.counts.failed > 0 && link('failed', `${fleet.counts.failed} failed`)}
          {fleet.counts.unchecked > 0 && link('unchecked', `${fleet.counts.unchecked} with failing checks`)}
        </p>
      )}
      {!diagnosis && <Notice tone="busy">Trying the account…</Notice>}
      {diagnosis instanceof Error && <Findings tone="bad" title="It could not be tried" lines={[diagnosis.message]} />}
      {diagnosis && !(diagnosis instanceof Error) && <Diagnosis diagnosis={diagnosis} />}
    </>
  );
}

function Account({ account, onChange }: { account: AccountView; onChange(): void }): JSX.Element {
  const { open, opener, close } = useDialogs<'hold'>(onChange);
  const [tries, setTries] = useState(0);
  const { name, cloud, read_only, keyless } = account;
  const traits = (
    <span>
      {read_only && <Tag icon="lock">Read-only</Tag>}
      <Tag>{keyless ? 'Keyless' : 'Stored key'}</Tag>
    </span>
  );
  return (
    <Card title={`${cloudTitle(cloud)}: ${name}`} aside={traits}>
      <Health key={tries} account={account} />
      <Buttons
        choices={[
          { label: 'Try it again', onPress: () => setTries(tries + 1) },
          { label: 'Hold', onPress: opener('hold') },
        ]}
      />
      {open && <HoldDialog subject={{ scope: 'account', name }} onClose={close} />}
    </Card>
  );
}

export function AccountsPage(): JSX.Element {
  const live = useLive({ read: () => Promise.all([api.listAccounts(), api.listHolds()]), pause: () => undefined });
  const [accounts, holds] = live.value ?? [];
  return (
    <>
      <Freshness reading={live} />
      <Heading title="Accounts" about="Each is tried with harmless reads when this page opens." />
      <Holds holds={holds?.items.filter(({ scope }) => scope !== 'resource') ?? []} onChange={live.refresh} />
      <div class="columns even">
        {accounts?.items.map((account) => (
          <Account key={`${account.cloud} ${account.name}`} account={account} onChange={live.refresh} />
        ))}
      </div>
    </>
  );
}
