import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { isProblem, type ResourceView } from '../../client/index.ts';
import { api, unlessAbsent } from '../api.ts';
import { useLive } from '../live.ts';
import { navigate, resourcePath } from '../routing.ts';
import { useAttempt } from '../ui/attempt.ts';
import { Notice } from '../ui/notice.tsx';
import { Card, Freshness, Heading, NotFound } from '../ui/page.tsx';
import { ApplyButton } from './apply.tsx';
import { type Draft, draftOf, EXAMPLES, unapplied } from './draft.ts';
import { changesAnything, Plan } from './plan.tsx';
import { applyPlan, type Planned, type Review, refusalOf, reviewDraft } from './review.ts';
import { Mistakes, Source } from './source.tsx';

function ExampleMenu({ text, onChoose }: { text: string; onChoose(text: string): void }): JSX.Element | null {
  const [chosen = ''] = [...EXAMPLES].find(([, example]) => example === text) ?? [];
  // It would overwrite what someone has written.
  if (!chosen && text.trim() !== '') return null;
  return (
    <select
      aria-label="Example"
      value={chosen}
      onChange={(event) => onChoose(EXAMPLES.get(event.currentTarget.value) ?? '')}
    >
      <option value="">Start from an example</option>
      {[...EXAMPLES.keys()].map((file) => (
        <option key={file} value={file}>
          {file}
        </option>
      ))}
    </select>
  );
}

function Overtaken({
  current,
  onTheirs,
  onMine,
}: {
  current: ResourceView;
  onTheirs(): void;
  onMine(): void;
}): JSX.Element {
  return (
    <>
      <Notice tone="warn" title={`${current.name} was changed while you were editing`}>
        It is now at generation {current.generation}. Nothing of yours was applied, and applying your text would undo
        that change.
      </Notice>
      <div class="buttons">
        <button type="button" onClick={onTheirs}>
          Load the new version
        </button>
        <button type="button" onClick={onMine}>
          Plan my text anyway
        </button>
      </div>
    </>
  );
}

function Editor({ stored, planAtOnce }: { stored?: ResourceView; planAtOnce: boolean }): JSX.Element {
  const name = stored?.name;
  const pristine = stored ? draftOf(stored) : { text: '' };
  const [draft, setDraft] = useState<Draft>(unapplied.get(name) ?? pristine);
  const [reviewed, setReviewed] = useState<{ text: string; review: Review }>();
  const planning = useAttempt();
  const area = useRef<HTMLTextAreaElement>(null);
  const result = useRef<HTMLDivElement>(null);

  // A plan is good only for the text that it was made from. Mistakes stay listed while they are being mended.
  const outdated = reviewed?.text !== draft.text && reviewed?.review.outcome !== 'refused';
  const review = outdated || planning.busy ? undefined : reviewed?.review;
  const mistakes = review?.outcome === 'refused' ? review.mistakes : [];

  const edit = (next: Draft): void => {
    setDraft(next);
    if (next.text === (next.base ? draftOf(next.base).text : '')) unapplied.delete(name);
    else unapplied.set(name, next);
  };
  const startOver = (next: Draft): void => {
    edit(next);
    setReviewed(undefined);
  };
  const plan = (next = draft): Promise<void> =>
    planning.run(async () => {
      startOver(next);
      setReviewed({ text: next.text, review: await reviewDraft(api, next) });
    });
  const apply = async (planned: Planned): Promise<void> => {
    try {
      await applyPlan(api, planned);
      unapplied.delete(name);
      navigate(resourcePath(planned.name));
    } catch (error) {
      if (isProblem(error, 'stale')) await plan();
      else setReviewed({ text: draft.text, review: refusalOf(error, planned.source) });
    }
  };
  useLayoutEffect(() => {
    if (planAtOnce) void plan();
  }, []);
  // On a narrow screen the plan is below the manifest.
  useLayoutEffect(() => {
    const { current } = result;
    if (review && current && current.getBoundingClientRect().top > innerHeight / 2) current.scrollIntoView();
  }, [review]);

  const tools = (
    <div class="buttons">
      {!stored && <ExampleMenu text={draft.text} onChoose={(text) => startOver({ text })} />}
      {unapplied.has(name) && (
        <button type="button" onClick={() => startOver(pristine)}>
          Discard edits
        </button>
      )}
      <button type="button" class={review?.outcome === 'planned' ? undefined : 'primary'} onClick={() => plan()}>
        Plan
      </button>
    </div>
  );
  return (
    <>
      <Heading title={stored ? 'Edit the manifest' : 'New resource'} under={{ resource: name }} />
      <div class="columns even">
        <Card title="Manifest" aside={tools}>
          <Source area={area} mistakes={mistakes} text={draft.text} onInput={(text) => edit({ ...draft, text })} />
        </Card>
        <div ref={result}>
          <Card title="Plan">
            {planning.busy && <Notice tone="busy">Planning against the cloud…</Notice>}
            {planning.problem && <Notice tone="bad">{planning.problem}</Notice>}
            {!review && !planning.busy && !planning.problem && (
              <p class="muted">A plan reads the live cloud and lists each call. Nothing changes until you apply it.</p>
            )}
            {mistakes.length > 0 && <Mistakes area={area} mistakes={mistakes} />}
            {review?.outcome === 'overtaken' && (
              <Overtaken
                current={review.current}
                onTheirs={() => startOver(draftOf(review.current))}
                onMine={() => plan({ ...draft, base: review.current })}
              />
            )}
            {review?.outcome === 'planned' && <Plan name={review.name} plan={review.plan} />}
            {review?.outcome === 'planned' && changesAnything(review.plan) && (
              <ApplyButton planned={review} apply={() => apply(review)} />
            )}
          </Card>
        </div>
      </div>
    </>
  );
}

/** Without a name, it is for a new resource. */
export function EditorPage({ name, planAtOnce = false }: { name?: string; planAtOnce?: boolean }): JSX.Element {
  const live = useLive<{ stored?: ResourceView }>({
    read: async (before) => before ?? { stored: name ? await unlessAbsent(api.getResource(name)) : undefined },
    pause: () => undefined,
  });
  if (!live.value) return <Freshness reading={live} />;
  const { stored } = live.value;
  if (name && !stored) {
    unapplied.delete(name);
    return <NotFound>There is no resource called {name}.</NotFound>;
  }
  return <Editor stored={stored} planAtOnce={planAtOnce} />;
}
