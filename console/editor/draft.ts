import { stringify } from 'yaml';
import type { ResourceView } from '../../client/index.ts';

export interface Draft {
  text: string;
  /** The resource as it was when the text was taken from it. */
  base?: ResourceView;
}

/** Edits by resource name, kept in memory so that a look at another page loses nothing. */
export const unapplied = new Map<string | undefined, Draft>();

addEventListener('beforeunload', (event) => {
  if (unapplied.size > 0) event.preventDefault();
});

export function draftOf(base: ResourceView): Draft {
  const { uid, generation, observed, status, kind, name, account, region, spec, ...settings } = base;
  const manifest = { kind, name, account, region, spec, ...settings };
  return { text: stringify(manifest, { lineWidth: 0, aliasDuplicateObjects: false }), base };
}

const files = import.meta.glob<string>(['../../examples/*/*.yaml', '!../../examples/fleet/*'], {
  query: '?raw',
  import: 'default',
  eager: true,
});

/** The examples that are one manifest each, by file name. */
export const EXAMPLES = new Map(
  Object.entries(files)
    .filter(([, text]) => !/^---/m.test(text))
    .map(([path, text]) => [path.replace('../../examples/', ''), text]),
);
