import { autocompletion } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { yaml } from '@codemirror/lang-yaml';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { type Diagnostic, lintGutter, setDiagnostics } from '@codemirror/lint';
import { Annotation, type Extension, type Text } from '@codemirror/state';
import { EditorView, keymap, lineNumbers, placeholder } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import type { JSX, RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Known, Mistake } from './mistakes.ts';
import { complete } from './schema/completion.ts';

interface SourceProps {
  view: RefObject<EditorView>;
  text: string;
  mistakes: Mistake[];
  known: Known;
  onInput(text: string): void;
}

/** Marks a change that came from the page, and was not typed. */
const LOADED = Annotation.define<true>();

/** The library's own marks are images in `data:` addresses, which the content security policy does not allow. */
const THEME = EditorView.theme({
  '&': { height: '100%' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { font: 'inherit' },
  '.cm-content': { padding: '10px 0', caretColor: 'var(--text)' },
  '.cm-gutters': { background: 'var(--sunken)', borderColor: 'var(--line)', color: 'var(--muted)' },
  '.cm-placeholder': { color: 'var(--muted)' },
  '.cm-lintRange-error': { backgroundImage: 'none', textDecoration: 'underline wavy var(--bad)' },
  '.cm-lint-marker-error': {
    content: 'normal',
    margin: '2px 0',
    width: '9px',
    height: '9px',
    borderRadius: '50%',
    background: 'var(--bad)',
  },
  '.cm-tooltip': { border: '1px solid var(--edge)', background: 'var(--surface)', color: 'var(--text)' },
});

const COLOURS = HighlightStyle.define([
  { tag: tags.definition(tags.propertyName), color: 'var(--accent)' },
  { tag: tags.string, color: 'var(--good)' },
  { tag: tags.comment, color: 'var(--muted)', fontStyle: 'italic' },
]);

/** The line without its indentation. */
function rangeOf(doc: Text, number: number): { from: number; to: number } {
  const { from, to, text } = doc.line(Math.min(number, doc.lines));
  return { from: from + Math.max(0, text.search(/\S/)), to };
}

export function selectLine(view: EditorView, line: number): void {
  const { from, to } = rangeOf(view.state.doc, line);
  view.dispatch({ selection: { anchor: from, head: to }, effects: EditorView.scrollIntoView(from, { y: 'center' }) });
  view.focus();
}

function extensionsFor(props: { current: SourceProps }): Extension[] {
  return [
    lintGutter(),
    lineNumbers(),
    history(),
    keymap.of([...defaultKeymap, ...historyKeymap]),
    yaml(),
    autocompletion({ override: [(context) => complete(context, props.current.known)], icons: false }),
    placeholder('Paste a manifest here.'),
    syntaxHighlighting(COLOURS),
    THEME,
    EditorView.contentAttributes.of({ 'aria-label': 'Manifest, in YAML or JSON', tabindex: '0' }),
    EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      if (docChanged && !transactions.some((each) => each.annotation(LOADED)))
        props.current.onInput(state.doc.toString());
    }),
  ];
}

export function Source(props: SourceProps): JSX.Element {
  const { view, text, mistakes } = props;
  const host = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    // In a shadow root CodeMirror adopts its style sheets. Elsewhere it adds a <style>, which the policy refuses.
    const root = host.current?.attachShadow({ mode: 'open' });
    const created = new EditorView({ doc: text, extensions: extensionsFor(latest), root, parent: root });
    view.current = created;
    return () => created.destroy();
  }, []);
  useLayoutEffect(() => {
    const doc = view.current?.state.doc;
    if (doc && doc.toString() !== text)
      view.current?.dispatch({ changes: { from: 0, to: doc.length, insert: text }, annotations: LOADED.of(true) });
  }, [text]);
  useLayoutEffect(() => {
    const state = view.current?.state;
    if (!state) return;
    const diagnostics = mistakes.map(
      ({ line, path, message }): Diagnostic => ({
        ...rangeOf(state.doc, line),
        severity: 'error',
        message: path ? `${path}: ${message}` : message,
      }),
    );
    view.current?.dispatch(setDiagnostics(state, diagnostics));
  }, [mistakes]);

  return <div ref={host} class="source" />;
}
