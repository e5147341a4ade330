import type { JSX } from 'preact';

interface NodeBarProps {
  actual: number;
  desired: number;
  /** The count that fills the bar, so that bars can be compared. */
  scale?: number;
}

/** Solid for nodes that are there and wanted, hollow for missing ones, and striped for those beyond. */
export function NodeBar({ actual, desired, scale = Math.max(actual, desired) }: NodeBarProps): JSX.Element {
  const parts = { met: Math.min(actual, desired), missing: desired - actual, surplus: actual - desired };
  return (
    <span class="node-bar" role="img" aria-label={`${actual} of ${desired} nodes`}>
      {Object.entries(parts).map(
        ([name, count]) => count > 0 && <span key={name} class={name} style={{ width: `${(100 * count) / scale}%` }} />,
      )}
    </span>
  );
}

export function NodeCount({ actual, desired }: NodeBarProps): JSX.Element {
  return (
    <span class="figure" aria-hidden="true">
      {actual} <span class="muted">/ {desired}</span>
    </span>
  );
}
