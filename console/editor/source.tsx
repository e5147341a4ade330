import type { JSX, RefObject } from 'preact';
import { useRef } from 'preact/hooks';
import { Notice } from '../ui/notice.tsx';
import { FieldPath } from '../ui/value.tsx';
import { counted } from '../words.ts';
import type { Mistake } from './review.ts';

interface SourceProps {
  area: RefObject<HTMLTextAreaElement>;
  mistakes: Mistake[];
}

function selectLine(area: HTMLTextAreaElement, line: number): void {
  const lines = area.value.split('\n');
  const start = lines.slice(0, line - 1).reduce((offset, text) => offset + text.length + 1, 0);
  area.focus();
  area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  area.scrollTop = (area.scrollHeight * line) / lines.length - area.clientHeight / 2;
}

export function Source(props: SourceProps & { text: string; onInput(text: string): void }): JSX.Element {
  const { area, mistakes, text, onInput } = props;
  const gutter = useRef<HTMLDivElement>(null);
  const marked = new Set(mistakes.map(({ line }) => line));
  const numbers = text.split('\n').map((_, index) => index + 1);
  return (
    <div class="source">
      <div ref={gutter} class="gutter" aria-hidden="true">
        {numbers.map((line) => (
          <div key={line} class={marked.has(line) ? 'bad' : undefined}>
            {line}
          </div>
        ))}
      </div>
      <textarea
        ref={area}
        aria-label="Manifest, in YAML or JSON"
        aria-invalid={mistakes.length > 0}
        placeholder="Paste a manifest here."
        wrap="off"
        spellcheck={false}
        autocapitalize="off"
        value={text}
        onInput={(event) => onInput(event.currentTarget.value)}
        onScroll={(event) => gutter.current?.scrollTo(0, event.currentTarget.scrollTop)}
      />
    </div>
  );
}

export function Mistakes({ area, mistakes }: SourceProps): JSX.Element {
  return (
    <>
      <Notice tone="bad" title={`${counted(mistakes.length, 'problem')} to mend. Nothing was changed.`} />
      <ul class="mistakes">
        {mistakes.map(({ line, path, message }) => (
          <li key={`${line} ${path} ${message}`}>
            {line !== undefined && (
              <button type="button" onClick={() => area.current && selectLine(area.current, line)}>
                Line {line}
              </button>
            )}
            <div>
              {path && <FieldPath path={path} />}
              <p>{message}</p>
            </div>
          </li>
        ))}
      </ul>
    </>
  );
}
