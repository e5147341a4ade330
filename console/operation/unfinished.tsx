import type { ComponentChildren, JSX } from 'preact';
import type { OperationView, ResourceView } from '../../client/index.ts';
import { deletesObject } from '../../model/display/plans.ts';
import { api } from '../api.ts';
import { Destroys } from '../plan/plan.tsx';
import { DeleteDialog, OverrideDialog } from '../resource/dialogs.tsx';
import { RollDialog } from '../resource/roll.tsx';
import { editorPath } from '../routing.ts';
import { Buttons } from '../ui/buttons.tsx';
import { Dialog, useDialogs } from '../ui/dialog.tsx';
import { Relative, useNow } from '../ui/time.tsx';

type Request = 'retry' | 'delete' | 'sleep' | 'wake' | 'roll';

/** A cancel withdraws a request, so it has to be made anew. What has no entry is finished by an apply. */
const ASKED_ANEW: Partial<Record<string, Request>> = {
  delete: 'delete',
  forget: 'delete',
  expiry: 'delete',
  sleep: 'sleep',
  wake: 'wake',
  roll: 'roll',
};

const LABELS: Record<Request, string> = {
  retry: 'Retry',
  delete: 'Delete after all',
  sleep: 'Sleep after all',
  wake: 'Wake after all',
  roll: 'Go on rolling',
};

export function PlanLink({ name, label }: { name: string; label: string }): JSX.Element {
  return (
    <a class="button" href={`${editorPath(name)}?plan`}>
      {label}
    </a>
  );
}

export function LeftUndone({
  operation: { calls_not_made = [], steps },
}: {
  operation: OperationView;
}): JSX.Element | null {
  const failed = steps.slice(-1).filter(({ status }) => status === 'failed');
  const summaries = [...new Set([...failed, ...calls_not_made].map(({ summary }) => summary))];
  if (summaries.length === 0) return null;
  return (
    <p>
      <strong>Left undone:</strong> {summaries.join('; ')}.
    </p>
  );
}

export function Outlook({ status: { retry_at, holds } }: Pick<ResourceView, 'status'>): JSX.Element {
  const now = useNow();
  if (!retry_at) return <p class="outlook">Drover has stopped, and will not go on with this until someone asks.</p>;
  return (
    <p class="outlook">
      Drover tries again {Date.parse(retry_at) > now ? <Relative time={retry_at} /> : 'at its next check'}
      {holds.length > 0 && ', if it is released by then'}.
    </p>
  );
}

function requestFor({ unfinished }: ResourceView['status']): Request | undefined {
  if (!unfinished) return undefined;
  return unfinished.cancelled ? ASKED_ANEW[unfinished.work] : 'retry';
}

interface NextStepProps {
  resource: ResourceView;
  onChange(): void;
  children?: ComponentChildren;
}

export function NextStep({ resource, onChange, children }: NextStepProps): JSX.Element {
  const { open, opener, close } = useDialogs<Request>(onChange);
  const { name, status } = resource;
  const request = requestFor(status);
  const needsPlan = !request || status.unfinished?.work === 'apply' || status.unfinished?.work === 'wake';
  return (
    <>
      <Buttons choices={[request && { label: LABELS[request], onPress: opener(request) }]}>
        {needsPlan && (
          <PlanLink name={name} label={status.unfinished?.cancelled ? 'Plan what is left' : 'Plan a fix'} />
        )}
        {children}
      </Buttons>
      {open === 'retry' && (
        <Dialog
          title={`Retry the ${status.unfinished?.work ?? 'work'} of ${name}`}
          verb="Retry"
          consent={deletesObject(status.destroys ?? []) ? name : undefined}
          act={() => api.retry(name)}
          onClose={close}
        >
          <Destroys destroys={status.destroys} />
          <p>Drover tries once more, within what the first try was allowed to do.</p>
        </Dialog>
      )}
      {open === 'delete' && <DeleteDialog resource={resource} onClose={close} />}
      {open === 'roll' && <RollDialog resource={resource} onClose={close} />}
      {(open === 'sleep' || open === 'wake') && <OverrideDialog resource={resource} verb={open} onClose={close} />}
    </>
  );
}
