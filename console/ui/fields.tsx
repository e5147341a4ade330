import type { JSX } from 'preact';
import { LIMITS } from '../../model/contract/limits.ts';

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

export function MessageField(props: Pick<TextFieldProps, 'value' | 'onChange'>): JSX.Element {
  return <TextField label="Why, for the history (optional)" maxLength={LIMITS.messageLength} {...props} />;
}

interface MenuProps {
  label: string;
  value: string;
  options: [value: string, title: string][];
  onChange(value: string): void;
}

export function Menu({ label, value, options, onChange }: MenuProps): JSX.Element {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
      {options.map(([option, title]) => (
        <option key={option} value={option}>
          {title}
        </option>
      ))}
    </select>
  );
}
