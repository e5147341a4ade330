import type { JSX } from 'preact';
import type { ResourceView } from '../../client/index.ts';
import { Notice } from '../ui/notice.tsx';
import { Relative } from '../ui/time.tsx';

export function OwnedByGit({ workspace }: Pick<ResourceView, 'workspace'>): JSX.Element | null {
  if (!workspace) return null;
  return (
    <Notice tone="warn" icon="branch" title={`The workspace ${workspace} owns this resource`}>
      Its manifest is kept in git, and a change here does not reach that file. Make it there too, or a later apply of
      the file will undo it.
    </Notice>
  );
}

export function Violations({ status: { violations } }: Pick<ResourceView, 'status'>): JSX.Element | null {
  if (!violations) return null;
  return (
    <Notice tone="warn" title="Its manifest breaks a guardrail">
      {violations.map(({ guardrail, message }) => (
        <p key={guardrail}>
          <code>{guardrail}</code>: {message}
        </p>
      ))}
    </Notice>
  );
}

export function FailingChecks({ status: { check_error } }: Pick<ResourceView, 'status'>): JSX.Element | null {
  if (!check_error) return null;
  return (
    <Notice tone="bad" icon="warning" title="Checks are failing">
      <p class="verbatim">{check_error.message}</p>
      <p class="outlook">
        They began to fail <Relative time={check_error.since} />, and this page shows what was known before that.
      </p>
    </Notice>
  );
}

export function StaleSecrets({ name, status: { stale_secrets } }: ResourceView): JSX.Element | null {
  if (stale_secrets.length === 0) return null;
  return (
    <Notice tone="warn" title="It has an older version of a secret">
      {stale_secrets.map(({ path, secret, needs }) => (
        <p key={path}>
          <code>{path}</code> gets the new {secret}{' '}
          {needs === 'apply' ? (
            'at the next apply'
          ) : (
            <>
              only with <code>drover apply --rebuild {name}</code>
            </>
          )}
          .
        </p>
      ))}
    </Notice>
  );
}
