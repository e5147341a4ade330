import type { JSX } from 'preact';
import { Tag } from '../ui/badge.tsx';
import { Notice } from '../ui/notice.tsx';
import { FieldPath } from '../ui/value.tsx';
import { counted } from '../words.ts';
import type { Mistake } from './mistakes.ts';

interface MistakeListProps {
  mistakes: Mistake[];
  /** A plan of this very text was asked for, and refused. */
  refused: boolean;
  onLine(line: number): void;
  onStore(secret: string): void;
}

export function MistakeList({ mistakes, refused, onLine, onStore }: MistakeListProps): JSX.Element | null {
  if (mistakes.length === 0) return null;
  return (
    <>
      <Notice
        tone={refused ? 'bad' : 'warn'}
        title={`${counted(mistakes.length, 'problem')} to mend${refused ? '. Nothing was changed.' : ''}`}
      />
      <ul class="mistakes">
        {mistakes.map(({ line, path, message, missing_secret: secret, earlier }) => (
          <li key={`${path} ${message}`}>
            <button type="button" onClick={() => onLine(line)}>
              Line {line}
            </button>
            <div>
              {path && <FieldPath path={path} />} {earlier && <Tag>At the last plan</Tag>}
              <p>{secret ? `the secret ${secret} is not stored yet` : message}</p>
            </div>
            {secret && (
              <button type="button" aria-label={`Store ${secret}`} onClick={() => onStore(secret)}>
                Store it
              </button>
            )}
          </li>
        ))}
      </ul>
    </>
  );
}
