import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Buttons, type Choice } from '../ui/buttons.tsx';
import { Notice } from '../ui/notice.tsx';
import { Relative } from '../ui/time.tsx';
import type { Draft, Drafts } from './drafts.ts';

interface DraftNoticesProps {
  drafts: Drafts;
  onLoad(draft: Draft): void;
}

export function DraftNotices({ drafts: { draft, others, unsaved, forget }, onLoad }: DraftNoticesProps): JSX.Element {
  const [keptSince] = useState(draft.editedAt);
  const choicesFor = (other: Draft): Choice[] => [
    { label: 'Bring it back', onPress: () => onLoad(other) },
    { label: 'Forget it', onPress: () => forget(other) },
  ];
  return (
    <>
      {unsaved && (
        <Notice tone="bad">This browser would not keep your text, so it is lost if you leave the page.</Notice>
      )}
      {keptSince && keptSince === draft.editedAt && (
        <Notice tone="quiet">
          This is your text from <Relative time={keptSince} />, which this browser has kept.
        </Notice>
      )}
      {others.map((other) => (
        <Notice key={other.text} tone="quiet" actions={<Buttons choices={choicesFor(other)} />}>
          The text that you typed {other.editedAt && <Relative time={other.editedAt} />} is set aside.
        </Notice>
      ))}
    </>
  );
}
