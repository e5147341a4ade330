import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ReplacementView, ResourceView } from '../../client/index.ts';
import { etagOf } from '../../model/contract/etag.ts';
import { nodesIn } from '../../model/nodes.ts';
import { api } from '../api.ts';
import { Buttons } from '../ui/buttons.tsx';
import { Dialog, useDialogs } from '../ui/dialog.tsx';
import { Card, Facts } from '../ui/page.tsx';
import { Relative } from '../ui/time.tsx';
import { capitalised, counted } from '../words.ts';
import type { DialogProps } from './dialogs.tsx';

type Ending = 'promote' | 'abort';

const STAGES: Record<ReplacementView['stage'], string> = {
  building: 'The new object is being built. The old one serves until that is ready.',
  overlap: 'The new object has taken over. The old one still runs, and is billed.',
  promoted: 'The new object has taken over, and the old one is to be deleted.',
  abandoned: 'The new object was given up, and is billed until it is deleted.',
};

function EndingDialog({ resource, ending, onClose }: DialogProps & { ending: Ending }): JSX.Element {
  // As it was when the dialog opened, so that the request is refused if the words below no longer hold.
  const [seen] = useState(resource);
  const { name, status } = seen;
  const [old, fresh] = [status.replacement?.old, status.replacement?.new].map((each) => each?.external_id ?? '');
  return (
    <Dialog
      title={ending === 'promote' ? `Promote ${name}` : `Abort the replacement of ${name}`}
      verb={capitalised(ending)}
      consent={name}
      explained
      act={(message) => api[ending](name, { etag: etagOf(seen), message })}
      onClose={onClose}
    >
      <p>
        {ending === 'promote'
          ? `This deletes the old object ${old}, with the data on its own disks.`
          : `This deletes the new object ${fresh}, with the data on its own disks, and goes back to ${old} and its manifest. The present schedule and expiry stay.`}
      </p>
    </Dialog>
  );
}

function ObjectFact({ object: { external_id, nodes } }: { object: ReplacementView['old'] }): JSX.Element {
  return (
    <>
      {external_id ? <code class="copyable">{external_id}</code> : 'No id yet'} · {counted(nodesIn(nodes), 'node')}
    </>
  );
}

export function Replacement({ resource, onChange }: { resource: ResourceView; onChange(): void }): JSX.Element | null {
  const { open, opener, close } = useDialogs<Ending>(onChange);
  const { replacement, operation } = resource.status;
  if (!replacement) return null;
  const { stage, promotes_at } = replacement;
  const unready = stage === 'building' && 'It can be promoted once the new object is ready.';
  const busy = operation !== null && 'A promotion has to wait for the operation to end.';
  return (
    <Card title="Replacement">
      <p>{STAGES[stage]}</p>
      <Facts
        rows={[
          ['New object', <ObjectFact key="new" object={replacement.new} />],
          ['Old object', <ObjectFact key="old" object={replacement.old} />],
          [
            'Overlap ends',
            stage === 'overlap' && (promotes_at ? <Relative time={promotes_at} /> : 'When you promote it'),
          ],
        ]}
      />
      <Buttons
        choices={[
          stage !== 'abandoned' && { label: 'Promote…', whyNot: unready || busy, onPress: opener('promote') },
          { label: 'Abort…', look: 'delete', onPress: opener('abort') },
        ]}
      />
      {open && <EndingDialog resource={resource} ending={open} onClose={close} />}
    </Card>
  );
}
