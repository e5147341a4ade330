import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useId, useRef } from 'preact/hooks';
import type { Reading } from '../live.ts';
import { resourcePath } from '../routing.ts';
import { Notice } from './notice.tsx';
import { Relative } from './time.tsx';

interface HeadingProps {
  title: string;
  /** The pages that lead to this one. */
  under?: [title: string, path: string][];
  badges?: ComponentChildren;
  about?: ComponentChildren;
  actions?: ComponentChildren;
}

export function underFleet(resource?: string): HeadingProps['under'] {
  return resource === undefined
    ? [['Fleet', '/']]
    : [
        ['Fleet', '/'],
        [resource, resourcePath(resource)],
      ];
}

export function Heading({ title, under = [], badges, about, actions }: HeadingProps): JSX.Element {
  const heading = useRef<HTMLHeadingElement>(null);
  const resource = under[1]?.[0];
  useEffect(() => {
    document.title = [title, resource, 'Drover'].filter(Boolean).join(' · ');
  }, [title, resource]);
  // No document is loaded between pages, so the keyboard and screen readers are told where the new one starts.
  useEffect(() => heading.current?.focus({ preventScroll: true }), []);
  return (
    <header class="heading">
      <div>
        {under.length > 0 && (
          <nav aria-label="Breadcrumb">
            {under.map(([name, path]) => (
              <a key={path} href={path}>
                {name}
              </a>
            ))}
          </nav>
        )}
        <div class="title">
          <h1 ref={heading} tabIndex={-1}>
            {title}
          </h1>
          {badges}
        </div>
        {about && <p class="muted">{about}</p>}
      </div>
      {actions}
    </header>
  );
}

interface CardProps {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, aside, children }: CardProps): JSX.Element {
  const id = useId();
  return (
    <section class="card" aria-labelledby={id}>
      <header>
        <h2 id={id} tabIndex={-1}>
          {title}
        </h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** Rows without a value are left out. */
export function Facts({ rows }: { rows: [label: string, value: ComponentChildren][] }): JSX.Element {
  return (
    <dl class="facts">
      {rows
        .filter(([, value]) => value)
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function NotFound({ children }: { children: ComponentChildren }): JSX.Element {
  return <Heading title="Not found" under={underFleet()} about={children} />;
}

/** Says when there is nothing to show yet, or when what is shown has stopped being current. It goes first on a page. */
export function Freshness({ reading: { value, at, problem } }: { reading: Reading<unknown> }): JSX.Element | null {
  if (problem === undefined) return value === undefined ? <Notice tone="busy">Loading…</Notice> : null;
  return (
    <div class="stale">
      <Notice tone="bad" title={value === undefined ? 'This cannot be shown' : 'This page is not being updated'}>
        {problem}{' '}
        {at && (
          <>
            It was last read <Relative time={at} />.
          </>
        )}
      </Notice>
    </div>
  );
}
