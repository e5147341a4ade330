import type { AuthorView } from '../../model/contract/views.ts';
import { iso, type Services } from './services.ts';

export interface Granted {
  by: string[];
  /** All that the request may come to. */
  terms: string[];
  /** Called just before the request is stored. It throws if the approval was rejected meanwhile. */
  spend(): Promise<void>;
}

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
  /** Its route stores and changes nothing. */
  onlyReads?: boolean;
  /** Set while a request is made again, now that a second person has approved it. */
  approval?: Granted;
  ifMatch?: string;
  ifNoneMatch?: string;
  /** The same for each repeat of one request, where the caller gave an `Idempotency-Key`. */
  requestKey?: string;
}

export function authorOf({ now }: Services, { name, workspace, revision, message, approval }: Caller): AuthorView {
  return {
    caller: name,
    at: iso(now()),
    workspace,
    revision,
    message: message || undefined,
    approved_by: approval?.by,
  };
}
