import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Buttons } from '../ui/buttons.tsx';
import { Notice } from '../ui/notice.tsx';
import { Relative } from '../ui/time.tsx';
import type { Drafts } from './drafts.ts';

export function DraftNotices({ drafts }: { drafts: Drafts }): JSX.Element {
  const { draft, aside, unsaved } = drafts;
  const [keptSince] = useState(draft.editedAt);
  const asideSince = aside[0]?.editedAt;
  const actions = (
    <Buttons
      choices={[
        { label: 'Bring it back', onPress: drafts.bringBack },
        { label: 'Forget it', onPress: drafts.forgetAside },
      ]}
    />
  );
  return (
    <>
      {unsaved && (
        <Notice tone="bad">This browser would not keep your text, so it is lost if you leave the page.</Notice>
      )}
      {keptSince && keptSince === draft.editedAt && (
        <Notice tone="quiet">
          This is your text from <Relative time={keptSince} />, and not the stored manifest.
        </Notice>
      )}
      {asideSince && (
        <Notice tone="quiet" actions={actions}>
          The text that you typed <Relative time={asideSince} /> is set aside.
        </Notice>
      )}
    </>
  );
}
