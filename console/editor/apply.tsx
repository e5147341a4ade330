import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useAttempt } from '../ui/attempt.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Notice } from '../ui/notice.tsx';
import { counted } from '../words.ts';
import { Calls } from './plan.tsx';
import type { Planned } from './review.ts';

export function ApplyButton({ planned, apply }: { planned: Planned; apply(): Promise<void> }): JSX.Element {
  const { name, plan } = planned;
  const [asking, setAsking] = useState(false);
  const { busy, problem, run } = useAttempt();
  const replaces = plan.action === 'replace';
  const destructive = plan.steps.filter((step) => step.destructive).length;
  const label = destructive > 0 ? `Apply, with ${counted(destructive, 'destructive call')}` : 'Apply';
  return (
    <div class="card-foot">
      {problem && <Notice tone="bad">{problem}</Notice>}
      <button
        type="button"
        class={replaces || destructive > 0 ? 'danger' : 'primary'}
        disabled={busy}
        onClick={() => (replaces ? setAsking(true) : run(apply))}
      >
        {replaces ? 'Replace…' : label}
      </button>
      {asking && (
        <Dialog title={`Replace ${name}`} verb="Replace" consent={name} act={apply} onClose={() => setAsking(false)}>
          <p>It is deleted in the cloud, with the data on its disks, and built again.</p>
          <Calls steps={plan.steps} />
        </Dialog>
      )}
    </div>
  );
}
