import type { EditorView } from '@codemirror/view';
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { ResourceView } from '../../client/index.ts';
import { api } from '../api.ts';
import { useLive } from '../live.ts';
import { changesAnything, Plan } from '../plan/plan.tsx';
import { OwnedByGit } from '../resource/warnings.tsx';
import { navigate, resourcePath } from '../routing.ts';
import { SecretDialog } from '../secrets/dialog.tsx';
import { AttemptNotice, useAttempt } from '../ui/attempt.tsx';
import { Buttons } from '../ui/buttons.tsx';
import { useDialogs } from '../ui/dialog.tsx';
import { Notice } from '../ui/notice.tsx';
import { Card, Heading, underFleet } from '../ui/page.tsx';
import { Apply } from './apply.tsx';
import { AlreadyStored, Conflict } from './conflict.tsx';
import { DraftNotices } from './draft-notices.tsx';
import { type Draft, draftOf, useDrafts } from './drafts.ts';
import { ExampleMenu } from './examples.tsx';
import { MistakeList } from './mistake-list.tsx';
import { type Known, manifestIn, mistakesIn } from './mistakes.ts';
import { applyPlan, type Planned, type Review, refusalOf, reviewManifest } from './review.ts';
import { Source, selectLine } from './source.tsx';

export interface Opening {
  draftKey: string;
  name?: string;
  /** Undefined for a new resource, and for one that was deleted. */
  stored?: ResourceView;
  /** Takes the place of any draft, and is planned at once. */
  asked?: Draft;
  /** The generation that `asked` is, for a rollback. */
  earlier?: string;
}

const NOTHING_KNOWN: Known = {};

async function readKnown(): Promise<Known> {
  const [secrets, accounts] = await Promise.all([api.listSecrets(), api.listAccounts()]);
  return { secrets: secrets.items.map(({ name }) => name), accounts: accounts.items };
}

export function Editor({ draftKey, name, stored, asked, earlier }: Opening): JSX.Element {
  const [pristine, setPristine] = useState<Draft>(() => (stored ? draftOf(stored) : { text: '' }));
  const drafts = useDrafts(draftKey, pristine, asked);
  const { draft } = drafts;
  const [message, setMessage] = useState('');
  const { value: known = NOTHING_KNOWN, refresh } = useLive({ read: readKnown, pause: () => undefined });
  const missingSecret = useDialogs<string>(refresh);
  const [reviewed, setReviewed] = useState<{ text: string; review: Review }>();
  const planning = useAttempt();
  const view = useRef<EditorView>(null);
  const result = useRef<HTMLDivElement>(null);

  // A plan is good only for the text that it was made from. Mistakes stay listed while they are being mended.
  const review = reviewed?.text === draft.text && !planning.busy ? reviewed.review : undefined;
  const mistakes = useMemo(() => {
    if (review && review.outcome !== 'refused') return [];
    const refusal = reviewed?.review.outcome === 'refused' ? { ...reviewed, ...reviewed.review } : undefined;
    return mistakesIn(draft.text, known, refusal);
  }, [draft.text, known, reviewed, review]);

  const load = (next: Draft): void => {
    drafts.load(next);
    setReviewed(undefined);
  };
  const type = (text: string): void => {
    const isPristine = text === pristine.text && draft.base?.generation === pristine.base?.generation;
    drafts.revise({ ...draft, text, editedAt: isPristine ? undefined : new Date().toISOString() });
  };
  const takeUp = (current: ResourceView): Draft => {
    if (name) setPristine(draftOf(current));
    return draftOf(current);
  };
  const reviewOf = async ({ text, base }: Draft): Promise<Review> => {
    const source = manifestIn(text);
    const found: Review = Array.isArray(source)
      ? { outcome: 'refused', errors: [] }
      : await reviewManifest(api, source.value, base, name);
    // Unless it has been typed in since, the text is no longer a draft.
    if (found.outcome === 'planned' && found.arrived && view.current?.state.doc.toString() === text)
      drafts.revise({ text, base: takeUp(found.arrived).base });
    setReviewed({ text, review: found });
    return found;
  };
  const plan = (next = draft): Promise<void> => planning.run(() => reviewOf(next));
  const planOver = (current: ResourceView | undefined): Promise<void> => {
    const rebased = { ...draft, base: current && takeUp(current).base };
    drafts.revise(rebased);
    return plan(rebased);
  };
  const apply = async (planned: Planned): Promise<void> => {
    try {
      if (await applyPlan(api, planned, message.trim() || undefined)) drafts.forget(draft);
      else if (!('arrived' in (await reviewOf(draft)))) return;
      // Whoever has gone elsewhere in the meantime stays there.
      if (result.current) navigate(resourcePath(planned.name));
    } catch (error) {
      setReviewed({ text: draft.text, review: refusalOf(error) });
    }
  };
  useLayoutEffect(() => {
    if (asked) void plan();
  }, []);
  // On a narrow screen the plan is below the manifest.
  useLayoutEffect(() => {
    const { current } = result;
    if (review && current && current.getBoundingClientRect().top > innerHeight / 2) current.scrollIntoView();
  }, [review]);

  const tools = (
    <div class="buttons">
      {!name && <ExampleMenu text={draft.text} onChoose={(text) => load({ text })} />}
      <Buttons
        choices={[
          draft.editedAt !== undefined && { label: 'Discard edits', onPress: () => load(pristine) },
          {
            label: 'Plan',
            look: review?.outcome === 'planned' ? undefined : 'primary',
            whyNot: draft.text.trim() === '' && 'There is nothing to plan yet.',
            onPress: () => plan(),
          },
        ]}
      />
    </div>
  );
  return (
    <>
      <Heading title={name ? 'Edit the manifest' : 'New resource'} under={underFleet(name)} />
      <OwnedByGit workspace={stored?.workspace} />
      {name && !stored && (
        <Notice tone="warn">{name} is no longer managed by Drover. Applying this text would build a new one.</Notice>
      )}
      {earlier && draft.text === asked?.text && (
        <Notice tone="quiet">This is the manifest of generation {earlier}. Applying it makes a new generation.</Notice>
      )}
      <DraftNotices drafts={drafts} onLoad={load} />
      <div class="columns even editing">
        <Card title="Manifest" aside={tools}>
          <Source view={view} text={draft.text} mistakes={mistakes} known={known} onInput={type} />
        </Card>
        <div ref={result}>
          <Card title="Plan">
            {planning.busy && <Notice tone="busy">Planning against the cloud…</Notice>}
            <AttemptNotice of={planning} />
            {!review && !planning.busy && (
              <p class="muted">A plan reads the live cloud and lists each call. Nothing changes until you apply it.</p>
            )}
            <MistakeList
              mistakes={mistakes}
              refused={review?.outcome === 'refused'}
              onLine={(line) => view.current && selectLine(view.current, line)}
              onStore={(secret) => missingSecret.opener(secret)()}
            />
            {review?.outcome === 'planned' && review.arrived && <AlreadyStored name={review.name} />}
            {review?.outcome === 'overtaken' && (
              <Conflict
                overtaken={review}
                base={draft.base}
                onTheirs={(current) => load(takeUp(current))}
                onMine={() => planOver(review.current)}
              />
            )}
            {review?.outcome === 'planned' && <Plan name={review.name} plan={review.plan} />}
            {review?.outcome === 'planned' && changesAnything(review.plan) && (
              <Apply
                name={review.name}
                plan={review.plan}
                message={message}
                onMessage={setMessage}
                apply={() => apply(review)}
              />
            )}
          </Card>
        </div>
      </div>
      {missingSecret.open && <SecretDialog name={missingSecret.open} onClose={missingSecret.close} />}
    </>
  );
}
