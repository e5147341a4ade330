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
  /** Other text has taken its place, so the editor does not open with it. */
  aside?: boolean;
}

export interface Drafts {
  draft: Draft;
  /** Those that were set aside, or typed in another tab. Newest first. */
  others: Draft[];
  /** The browser would not store it. */
  unsaved: boolean;
  /** Takes the place of the present draft. */
  revise(next: Draft): void;
  /** Sets the present draft aside. */
  load(next: Draft): void;
  forget(other: Draft): void;
}

const MOST_KEPT = 10;

export const manifestText = (manifest: object): string =>
  stringify(manifest, { lineWidth: 0, aliasDuplicateObjects: false });

export function draftOf(resource: ResourceView): Draft {
  const { uid, generation, observed, status, workspace, team, kind, name, account, region, spec, ...settings } =
    resource;
  return { text: manifestText({ kind, name, account, region, spec, ...settings }), base: { uid, generation } };
}

export const readDrafts = (key: string): Draft[] => JSON.parse(localStorage.getItem(key) ?? '[]');

/** Storage is read anew for each change, since other tabs, and an editor that was left during a slow apply, write it too. */
function store(key: string, draft: Draft, gone: Draft[], added: Draft[]): Pick<Drafts, 'draft' | 'others' | 'unsaved'> {
  const typed = added.filter(({ editedAt }) => editedAt);
  const stays = (kept: Draft): boolean => ![...gone, ...typed].some(({ text }) => text === kept.text);
  const all = [...typed, ...readDrafts(key).filter(stays)].slice(0, MOST_KEPT);
  const others = all.filter(({ text }) => text !== draft.text);
  try {
    if (all.length > 0) localStorage.setItem(key, JSON.stringify(all));
    else localStorage.removeItem(key);
    return { draft, others, unsaved: false };
  } catch {
    return { draft, others, unsaved: true };
  }
}

/** It starts with the draft that was last typed in, or else with `stored`. `asked` takes the place of either. */
export function useDrafts(key: string, stored: Draft, asked: Draft | undefined): Drafts {
  const loaded = (present: Draft, next: Draft): ReturnType<typeof store> =>
    store(
      key,
      next,
      [],
      [
        { ...next, aside: false },
        { ...present, aside: true },
      ],
    );
  const [state, setState] = useState(() => {
    // A draft that has become the stored manifest, as by an approval, is done with.
    const first = readDrafts(key).find(({ aside, text }) => !aside && text !== stored.text) ?? stored;
    return asked ? loaded(first, asked) : store(key, first, [stored], []);
  });
  const { draft } = state;
  return {
    ...state,
    revise: (next) => setState(store(key, next, [draft], [{ ...next, aside: false }])),
    load: (next) => setState(loaded(draft, next)),
    forget: (other) => setState(store(key, draft, [other], [])),
  };
}
