import type { AuthorView } from '../../model/contract/views.ts';
import { iso, type Services } from './services.ts';

/** Who asks, from where and why, and which version of the resource they have in mind. */
export interface Caller {
  name: string;
  workspace?: string;
  revision?: number;
  /** The request may take its resource from another workspace. */
  takesOver?: boolean;
  message?: string;
  /** It would rather be refused than wait for a hold. */
  failsOnHold?: boolean;
  ifMatch?: string;
  ifNoneMatch?: string;
  /** The same for each repeat of one request, where the caller gave an `Idempotency-Key`. */
  requestKey?: string;
}

export function authorOf({ now }: Services, { name, workspace, revision, message }: Caller): AuthorView {
  return { caller: name, at: iso(now()), workspace, revision, message: message || undefined };
}
