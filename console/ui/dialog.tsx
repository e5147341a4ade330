import type { ComponentChildren, JSX } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { AttemptNotice, useAttempt } from './attempt.tsx';
import { Buttons } from './buttons.tsx';
import { MessageField, TextField } from './fields.tsx';

interface DialogProps {
  title: string;
  /** The label of the button that goes ahead. */
  verb: string;
  dangerous?: boolean;
  /** The name that has to be typed first. */
  consent?: string;
  /** What else has to happen first. */
  whyNot?: string | false;
  /** Asks for a message, which `act` is given. */
  explained?: boolean;
  act(message: string | undefined): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
}

export function Dialog(props: DialogProps): JSX.Element {
  const { title, verb, consent, dangerous = consent !== undefined, explained, act, onClose, children } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  const [typed, setTyped] = useState('');
  const [message, setMessage] = useState('');
  const attempt = useAttempt();
  const unconsented = consent !== undefined && typed.trim() !== consent;
  const whyNot = attempt.busy ? 'Sending…' : props.whyNot || (unconsented && 'Type the name first.');
  useLayoutEffect(() => dialog.current?.showModal(), []);

  // Closing the element, unlike removing it, hands the focus back to what opened it.
  const close = (): void => dialog.current?.close();
  const submit = (event: Event): void => {
    event.preventDefault();
    if (!whyNot && !attempt.approval) void attempt.run(() => act(message.trim() || undefined).then(close));
  };

  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <form onSubmit={submit}>
        <h2 id={id}>{title}</h2>
        {children}
        {explained && <MessageField value={message} onChange={setMessage} />}
        {consent !== undefined && (
          <TextField label={`Type ${consent} to confirm`} value={typed} onChange={setTyped} first />
        )}
        <AttemptNotice of={attempt} />
        <Buttons
          choices={[
            { label: attempt.approval ? 'Close' : 'Go back', onPress: close },
            !attempt.approval && { label: verb, look: dangerous ? 'danger' : 'primary', whyNot },
          ]}
        />
      </form>
    </dialog>
  );
}

/** Which of a page's dialogs is open, if any. */
export function useDialogs<Name>(onChange?: () => void): {
  open?: Name;
  opener(name: Name): () => void;
  close(): void;
} {
  const [open, setOpen] = useState<Name>();
  return {
    open,
    opener: (name) => () => setOpen(name),
    close() {
      setOpen(undefined);
      onChange?.();
    },
  };
}
