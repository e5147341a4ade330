import type { JSX } from 'preact';
import type { ResourceView } from '../../client/index.ts';
import { Entries } from '../history/entries.tsx';
import { resourcePath } from '../routing.ts';
import { Buttons } from '../ui/buttons.tsx';
import { Notice } from '../ui/notice.tsx';
import type { Draft } from './drafts.ts';
import type { Overtaken } from './review.ts';

interface ConflictProps {
  overtaken: Overtaken;
  base: Draft['base'];
  onTheirs(current: ResourceView): void;
  onMine(): void;
}

function wordsFor({ name, current }: Overtaken, base: Draft['base']): { title: string; risk: string; mine: string } {
  if (!current) {
    const risk = 'Your text is kept. Applying it would build a new one.';
    return { title: `${name} was deleted while you were editing`, risk, mine: 'Plan it as a new resource' };
  }
  if (!base) {
    const risk = 'See below who made it, as that may have been you. Applying your text would change that resource.';
    return { title: `${name} exists already`, risk, mine: 'Plan my text over it' };
  }
  if (base.uid !== current.uid) {
    const risk = 'The one that your text was taken from has been deleted. Applying it would change the new one.';
    return { title: `${name} is another resource by now`, risk, mine: 'Plan my text over it' };
  }
  const risk = `It is now at generation ${current.generation}, and applying your text would undo what is listed below.`;
  return { title: `${name} was changed while you were editing`, risk, mine: 'Plan my text anyway' };
}

export function Conflict({ overtaken, base, onTheirs, onMine }: ConflictProps): JSX.Element {
  const { current, entries } = overtaken;
  const { title, risk, mine } = wordsFor(overtaken, base);
  return (
    <>
      <Notice tone="warn" title={title}>
        {risk}
      </Notice>
      <Entries entries={entries} />
      <Buttons
        choices={[
          current && { label: base ? 'Load the new version' : 'Load its manifest', onPress: () => onTheirs(current) },
          { label: mine, onPress: onMine },
        ]}
      />
    </>
  );
}

export function AlreadyStored({ name }: { name: string }): JSX.Element {
  const link = (
    <a class="button" href={resourcePath(name)}>
      Go to {name}
    </a>
  );
  return (
    <Notice tone="quiet" title="This manifest is stored" actions={<Buttons choices={[]}>{link}</Buttons>}>
      {name} has exactly this manifest, so an apply of it did arrive. What is left to do is below.
    </Notice>
  );
}
