import type { JSX } from 'preact';
import type { SecretView } from '../../client/index.ts';
import { api } from '../api.ts';
import { useLive } from '../live.ts';
import { resourcePath } from '../routing.ts';
import { Buttons } from '../ui/buttons.tsx';
import { Dialog, useDialogs } from '../ui/dialog.tsx';
import { Card, Freshness, Heading } from '../ui/page.tsx';
import { Relative } from '../ui/time.tsx';
import { SecretDialog } from './dialog.tsx';

const MOST_USERS = 5;

function Secret({ secret, onChange }: { secret: SecretView; onChange(): void }): JSX.Element {
  const { open, opener, close } = useDialogs<'store' | 'delete'>(onChange);
  const { name, updated_at, used_by } = secret;
  return (
    <li>
      <div>
        <strong>{name}</strong>
        <p class="references">
          <span>
            Stored <Relative time={updated_at} />
          </span>
          {used_by.slice(0, MOST_USERS).map((user) => (
            <a key={user} href={resourcePath(user)}>
              {user}
            </a>
          ))}
          {used_by.length > MOST_USERS && <span>and {used_by.length - MOST_USERS} more</span>}
        </p>
      </div>
      <Buttons
        choices={[
          { label: 'New value', onPress: opener('store') },
          {
            label: 'Delete',
            look: 'delete',
            whyNot: used_by.length > 0 && 'In use, so it stays.',
            onPress: opener('delete'),
          },
        ]}
      />
      {open === 'store' && <SecretDialog name={name} onClose={close} />}
      {open === 'delete' && (
        <Dialog
          title={`Delete the secret ${name}`}
          verb="Delete"
          consent={name}
          act={() => api.deleteSecret(name)}
          onClose={close}
        >
          <p>Its value cannot be had again.</p>
        </Dialog>
      )}
    </li>
  );
}

export function SecretsPage(): JSX.Element {
  const live = useLive({ read: () => api.listSecrets(), pause: () => undefined });
  const { open, opener, close } = useDialogs<'store'>(live.refresh);
  const secrets = live.value?.items;
  return (
    <>
      <Freshness reading={live} />
      <Heading
        title="Secrets"
        about={
          <>
            Passwords and keys, which a manifest names as <code>{'{ secret: NAME }'}</code>.
          </>
        }
        actions={
          secrets && <Buttons choices={[{ label: 'Store a secret', look: 'primary', onPress: opener('store') }]} />
        }
      />
      {secrets && (
        <Card title="Stored">
          {secrets.length === 0 && <p class="muted">None yet.</p>}
          <ul class="rows">
            {secrets.map((secret) => (
              <Secret key={secret.name} secret={secret} onChange={live.refresh} />
            ))}
          </ul>
        </Card>
      )}
      {open && <SecretDialog onClose={close} />}
    </>
  );
}
