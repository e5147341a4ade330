import type { JSX } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { unlessAbsent } from '../../client/errors.ts';
import type { ResourceView } from '../../client/index.ts';
import { api, readHosting } from '../api.ts';
import { useOnce } from '../live.ts';
import { setQuery } from '../routing.ts';
import { Freshness, NotFound } from '../ui/page.tsx';
import { type Draft, draftOf, manifestText, readDrafts } from './drafts.ts';
import { Editor, type Opening } from './editor.tsx';

/** `?plan` asks for the stored manifest, and `?generation=N` for an earlier one. Either is planned at once. */
async function askedFor(name: string, query: URLSearchParams, stored?: ResourceView): Promise<Draft | undefined> {
  const generation = query.get('generation');
  if (generation === null) return stored && query.has('plan') ? draftOf(stored) : undefined;
  const { manifest } = await api.getGeneration(name, Number(generation), { uid: query.get('uid') ?? undefined });
  return { text: manifestText(manifest), base: stored && draftOf(stored).base };
}

async function open(name: string | undefined, query: URLSearchParams): Promise<Opening> {
  const [hosting, stored] = await Promise.all([readHosting(), name ? unlessAbsent(api.getResource(name)) : undefined]);
  const asked = name ? await askedFor(name, query, stored) : undefined;
  const earlier = query.get('generation') ?? undefined;
  // `drover console` serves every control plane at one address, so they share the browser's storage.
  return { draftKey: `drover-draft ${hosting?.deployed ?? 'local'} ${name ?? ''}`, name, stored, asked, earlier };
}

/** Without a name, it is for a new resource. */
export function EditorPage({ name, query }: { name?: string; query: URLSearchParams }): JSX.Element {
  const opening = useOnce(() => open(name, query));
  const { value } = opening;
  // The query is cleared once it has been used, or a reload would set aside what has been typed since.
  useLayoutEffect(() => {
    if (value?.asked) setQuery({ plan: '', generation: '', uid: '' });
  }, [value]);
  const isKnown = useMemo(
    () => value && (!name || value.stored || value.asked || readDrafts(value.draftKey).length > 0),
    [value],
  );
  if (!value) return <Freshness reading={opening} />;
  return isKnown ? <Editor {...value} /> : <NotFound>There is no resource called {name}.</NotFound>;
}
