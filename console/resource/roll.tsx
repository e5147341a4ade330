import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ResourceView } from '../../client/index.ts';
import { LIMITS } from '../../model/contract/limits.ts';
import { nodesIn } from '../../model/nodes.ts';
import { api } from '../api.ts';
import { Buttons } from '../ui/buttons.tsx';
import { Dialog, useDialogs } from '../ui/dialog.tsx';
import { TextField } from '../ui/fields.tsx';
import { Notice } from '../ui/notice.tsx';
import { counted } from '../words.ts';
import type { DialogProps } from './dialogs.tsx';

export function RollDialog({ resource: { name, policy, status }, onClose }: DialogProps): JSX.Element {
  const [text, setText] = useState(String(policy.surge ?? 1));
  const surge = Number(text);
  const isValid = Number.isInteger(surge) && surge >= 1 && surge <= LIMITS.surge;
  return (
    <Dialog
      title={`Roll ${name}`}
      verb="Roll"
      dangerous
      whyNot={!isValid && `A batch has 1 to ${LIMITS.surge} nodes.`}
      explained
      act={(message) => api.roll(name, { surge, message })}
      onClose={onClose}
    >
      <p>
        This replaces {counted(status.outdated_nodes, 'outdated node')}, with the data on their disks. Each batch of new
        nodes is ready before as many old ones are removed.
      </p>
      {status.cloud === 'tencentcloud' && !policy.drain && (
        <Notice tone="warn">Without policy.drain, their pods are not drained.</Notice>
      )}
      <TextField label="Nodes in a batch" value={text} onChange={setText} first />
    </Dialog>
  );
}

export function OutdatedNodes({
  resource,
  onChange,
}: {
  resource: ResourceView;
  onChange(): void;
}): JSX.Element | null {
  const { open, opener, close } = useDialogs<'roll'>(onChange);
  const { outdated_nodes: outdated, nodes, operation } = resource.status;
  if (outdated === 0) return null;
  const all = Math.max(nodesIn(nodes.desired), outdated);
  const actions = !operation && <Buttons choices={[{ label: 'Roll…', onPress: opener('roll') }]} />;
  return (
    <>
      <Notice
        tone="warn"
        title={`${outdated} of ${counted(all, 'node')} ${outdated === 1 ? 'is' : 'are'} outdated`}
        actions={actions}
      >
        A setting that reaches only new nodes has changed since. A roll replaces the old ones.
        <progress aria-label="Nodes that are up to date" value={all - outdated} max={all} />
      </Notice>
      {open && <RollDialog resource={resource} onClose={close} />}
    </>
  );
}
