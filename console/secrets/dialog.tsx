import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { api } from '../api.ts';
import { useOnce } from '../live.ts';
import { Dialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/fields.tsx';
import { Notice } from '../ui/notice.tsx';
import { counted } from '../words.ts';

interface SecretDialogProps {
  /** Without it, the name is asked for. */
  name?: string;
  onClose(): void;
}

export function SecretDialog({ name: given, onClose }: SecretDialogProps): JSX.Element {
  const [typedName, setTypedName] = useState('');
  const [value, setValue] = useState('');
  const [shown, setShown] = useState(false);
  const name = given ?? typedName.trim();
  const stored = useOnce(() => api.listSecrets());
  const existing = stored.value?.items.find((secret) => secret.name === name);
  // As the CLI does, it drops the line break that comes along with a copied line.
  const secret = value.replace(/\n$/, '');
  return (
    <Dialog
      title={given ? `Store the secret ${given}` : 'Store a secret'}
      verb={existing ? 'Replace the value' : 'Store'}
      whyNot={
        (!stored.value && (stored.problem ?? 'Looking at what is stored…')) ||
        (name === '' && 'Give it a name first.') ||
        (secret === '' && 'Give it a value first.')
      }
      act={() => api.putSecret(name, secret)}
      onClose={onClose}
    >
      <p>The value goes to the control plane's secret store, and is never shown again.</p>
      {!given && <TextField label="Name" value={typedName} onChange={setTypedName} maxLength={128} first />}
      <label class="field">
        Value
        {/* A password field would drop the line breaks of a key, and a browser would offer to save it. */}
        <textarea
          class={shown ? undefined : 'masked'}
          rows={2}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          autofocus={given !== undefined}
          value={value}
          onInput={(event) => setValue(event.currentTarget.value)}
        />
      </label>
      <label class="check">
        <input type="checkbox" checked={shown} onChange={() => setShown(!shown)} />
        Show it
      </label>
      {secret !== secret.trim() && (
        <Notice tone="warn">It starts or ends with white space, which is stored too.</Notice>
      )}
      {existing && (
        <Notice tone="warn">
          {name} has a value already, and is used by {counted(existing.used_by.length, 'resource')}. A running object
          keeps the old one until it is applied or built again.
        </Notice>
      )}
    </Dialog>
  );
}
