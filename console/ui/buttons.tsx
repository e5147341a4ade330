import type { ComponentChildren, JSX } from 'preact';
import { useId } from 'preact/hooks';

export interface Choice {
  label: string;
  look?: 'primary' | 'danger' | 'delete';
  /** Why it cannot be pressed just now. */
  whyNot?: string | false;
  /** Without it, the button submits its form. */
  onPress?(): void;
}

interface ButtonsProps {
  choices: (Choice | false | undefined)[];
  /** Links that go after the buttons. */
  children?: ComponentChildren;
}

/** A button that cannot be pressed keeps the focus, and its reason is written under the row. */
export function Buttons({ choices, children }: ButtonsProps): JSX.Element {
  const id = useId();
  const offered = choices.filter((choice) => typeof choice === 'object');
  const reasons = [...new Set(offered.flatMap(({ whyNot }) => whyNot || []))];
  return (
    <div class="choices">
      <div class="buttons">
        {offered.map(({ label, look, whyNot, onPress }) => (
          <button
            key={label}
            type={onPress ? 'button' : 'submit'}
            class={look}
            aria-disabled={Boolean(whyNot)}
            aria-describedby={whyNot ? `${id}-${reasons.indexOf(whyNot)}` : undefined}
            onClick={(event) => (whyNot ? event.preventDefault() : onPress?.())}
          >
            {label}
          </button>
        ))}
        {children}
      </div>
      {reasons.map((reason, index) => (
        <small key={reason} id={`${id}-${index}`}>
          {reason}
        </small>
      ))}
    </div>
  );
}
