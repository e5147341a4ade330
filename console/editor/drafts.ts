/** What someone has typed is kept in the browser until it is applied, or they say to forget it. */
import { useState } from 'preact/hooks';
import { stringify } from 'yaml';
import type { ResourceView } from '../../client/index.ts';

export interface Draft {
  text: string;
  /** The resource as it was when the text was taken from it. */
  base?: Pick<ResourceView, 'uid' | 'generation'>;
  /** When it was last typed in. Text that was only loaded has none, and is not kept. */
  editedAt?: string;
}

interface Kept {
  draft?: Draft;
  /** Drafts that other text has taken the place of, newest first. */
  aside: Draft[];
}

export interface Drafts {
  draft: Draft;
  aside: Draft[];
  /** The browser would not store it. */
  unsaved: boolean;
  type(text: string): void;
  rebase(base: Draft['base']): Draft;
  load(next: Draft): void;
  bringBack(): void;
  forgetAside(): void;
  applied(): void;
}

const MOST_ASIDE = 10;

export const manifestText = (manifest: object): string =>
  stringify(manifest, { lineWidth: 0, aliasDuplicateObjects: false });

export function draftOf(resource: ResourceView): Draft {
  const { uid, generation, observed, status, workspace, team, kind, name, account, region, spec, ...settings } =
    resource;
  return { text: manifestText({ kind, name, account, region, spec, ...settings }), base: { uid, generation } };
}

const readKept = (key: string): Kept => JSON.parse(localStorage.getItem(key) ?? 'null') ?? { aside: [] };

export const hasDraft = (key: string): boolean => localStorage.getItem(key) !== null;

function keep(key: string, { draft, aside }: Kept): boolean {
  const typed = draft?.editedAt ? draft : undefined;
  try {
    if (typed || aside.length > 0) localStorage.setItem(key, JSON.stringify({ draft: typed, aside }));
    else localStorage.removeItem(key);
    return true;
  } catch {
    return false;
  }
}

function withLoaded({ draft, aside }: Kept, next: Draft): Required<Kept> {
  return { draft: next, aside: (draft?.editedAt ? [draft, ...aside] : aside).slice(0, MOST_ASIDE) };
}

/** It starts with the draft that was kept, or else with `stored`. `asked` takes the place of either. */
export function useDrafts(key: string, stored: Draft, asked: Draft | undefined): Drafts {
  const [state, setState] = useState(() => {
    const kept = readKept(key);
    const first = asked ? withLoaded(kept, asked) : { ...kept, draft: kept.draft ?? stored };
    return { ...first, unsaved: !keep(key, first) };
  });
  const change = (next: Required<Kept>): void => setState({ ...next, unsaved: !keep(key, next) });
  const { draft, aside } = state;
  return {
    ...state,
    type(text) {
      const isStored = text === stored.text && draft.base?.generation === stored.base?.generation;
      change({ aside, draft: { ...draft, text, editedAt: isStored ? undefined : new Date().toISOString() } });
    },
    rebase(base) {
      change({ aside, draft: { ...draft, base } });
      return { ...draft, base };
    },
    load: (next) => change(withLoaded(state, next)),
    bringBack() {
      const [latest = draft, ...older] = aside;
      change({ draft: latest, aside: draft.editedAt ? [...older, draft] : older });
    },
    forgetAside: () => change({ draft, aside: [] }),
    applied() {
      // A slow apply may end after its editor was left, and opened and typed in again.
      const kept = readKept(key);
      if (kept.draft?.text === draft.text) keep(key, { aside: kept.aside });
    },
  };
}
