import type { ComponentChildren, JSX } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useAttempt } from './attempt.ts';
import { Notice } from './notice.tsx';

interface DialogProps {
  title: string;
  /** The label of the button that goes ahead. */
  verb: string;
  dangerous?: boolean;
  /** The name that has to be typed first. */
  consent?: string;
  ready?: boolean;
  act(): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
}

export function Dialog(props: DialogProps): JSX.Element {
  const { title, verb, consent, dangerous = consent !== undefined, ready = true, act, onClose, children } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  const [typed, setTyped] = useState('');
  const { busy, problem, run } = useAttempt();
  const allowed = ready && !busy && (consent === undefined || typed.trim() === consent);
  useLayoutEffect(() => dialog.current?.showModal(), []);

  // Closing the element, unlike removing it, hands the focus back to what opened it.
  const close = (): void => dialog.current?.close();
  const submit = (event: Event): void => {
    event.preventDefault();
    if (allowed) void run(() => act().then(close));
  };

  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <form onSubmit={submit}>
        <h2 id={id}>{title}</h2>
        {children}
        {consent !== undefined && (
          <TextField label={`Type ${consent} to confirm`} value={typed} onChange={setTyped} first />
        )}
        {problem && <Notice tone="bad">{problem}</Notice>}
        <div class="buttons closing">
          <button type="button" onClick={close}>
            Go back
          </button>
          <button type="submit" class={dangerous ? 'danger' : 'primary'} disabled={!allowed}>
            {verb}
          </button>
        </div>
      </form>
    </dialog>
  );
}

interface TextFieldProps {
  label: string;
  value: string;
  onChange(value: string): void;
  placeholder?: string;
  maxLength?: number;
  /** Takes the focus as its dialog opens. */
  first?: boolean;
}

export function TextField({ label, onChange, first, ...input }: TextFieldProps): JSX.Element {
  return (
    <label class="field">
      {label}
      <input
        type="text"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        autofocus={first}
        onInput={(event) => onChange(event.currentTarget.value)}
        {...input}
      />
    </label>
  );
}
