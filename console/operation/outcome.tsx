import type { JSX } from 'preact';
import type { FailureView, OperationView } from '../../client/index.ts';
import { Notice } from '../ui/notice.tsx';

/** The message, with what the cloud's support will ask for. */
export function Failure({ failure: { message, code, request_id } }: { failure: FailureView }): JSX.Element {
  return (
    <>
      <p class="verbatim">{message.replace(` (request ${request_id})`, '')}</p>
      {(code || request_id) && (
        <p class="references">
          <Reference label="Code" value={code} />
          <Reference label="Request id" value={request_id} />
        </p>
      )}
    </>
  );
}

export function Reference({ label, value }: { label: string; value?: string }): JSX.Element | null {
  if (!value) return null;
  return (
    <span>
      {label} <code class="copyable">{value}</code>
    </span>
  );
}

export function Kept({ operation: { kept = [] } }: { operation: OperationView }): JSX.Element | null {
  if (kept.length === 0) return null;
  return (
    <Notice tone="warn" title="Left in the cloud, and still billed">
      <code>{kept.join(', ')}</code>
    </Notice>
  );
}
