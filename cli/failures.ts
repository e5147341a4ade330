import { getSystemErrorMap } from 'node:util';
import { isLoopback } from '../client/connect.ts';
import { ApiError, ConnectionError } from '../client/index.ts';
import { bold, counted, dim, type Line, red } from './output/text.ts';
import type { Session } from './session.ts';

export const EXIT = { ok: 0, failed: 1, changes: 2, awaitsApproval: 3, interrupted: 130 } as const;

/** One thing that is wrong with the input, and where. */
export interface InputProblem {
  file?: string;
  line?: number;
  resource?: string;
  path?: string;
  message: string;
  /** The secret to store, where that is what is wrong. */
  missing_secret?: string;
  /** Other resources that have the same problem. */
  also?: string[];
}

interface Details {
  /** What to do next. */
  hint?: string;
  problems?: InputProblem[];
  exitCode?: number;
}

/** A failure that was foreseen, in words meant for the user. */
export class CliError extends Error {
  readonly details: Details;

  constructor(message: string, details: Details = {}) {
    super(message);
    this.details = details;
  }
}

export function refuseIfAny(problems: InputProblem[], hint?: string): void {
  if (problems.length > 0) throw new CliError(`${counted(problems.length, 'problem')} found.`, { problems, hint });
}

/** For a system error, the system's own words without the name of the call. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const described = 'errno' in error ? getSystemErrorMap().get(Number(error.errno))?.[1] : undefined;
  return described ?? error.message;
}

/** The API's complaints about one resource. An error that is not about the resource is thrown on. */
export function problemsOf(error: unknown, resource: string): (InputProblem & { pointer?: string })[] {
  if (!(error instanceof ApiError) || !error.problem || error.code === 'stale-revision') throw error;
  if (error.errors.length === 0) return [{ resource, message: error.message }];
  return error.errors.map((each) => ({ resource, ...each }));
}

/** In the `file:line:` form that editors and terminals turn into links. */
export function problemLine({ file, line, resource, path, message, also }: InputProblem): Line {
  const place = [file, line].filter(Boolean).join(':');
  const named = !resource || (!path && message.split(/[^\w-]/).includes(resource));
  const others = also ? dim(` (the same for ${also.join(', ')})`) : '';
  return [place && dim(`${place}: `), named ? '' : `${resource}: `, path ? bold(`${path}: `) : '', message, others];
}

function detailsOf(session: Session, error: unknown): Details {
  if (error instanceof CliError) return error.details;
  if (error instanceof ConnectionError && isLoopback(session.endpoint)) {
    return { hint: 'Start a control plane with "drover local", or name another with --endpoint or DROVER_ENDPOINT.' };
  }
  if (!(error instanceof ApiError)) return {};
  if (error.code === 'forbidden' && isLoopback(session.endpoint) && !session.host.env.DROVER_CALLER) {
    return { problems: error.errors, hint: 'To call a local stack as someone else, set DROVER_CALLER to their ARN.' };
  }
  if (error.problem) return { problems: error.errors };
  const denied = error.status === 403 && !isLoopback(session.endpoint);
  return {
    hint: denied
      ? "Check that the endpoint ends in the API's stage, and that your AWS identity has one of Drover's caller policies."
      : undefined,
  };
}

/** Tells the user what went wrong, never with a stack trace, and returns the exit code. */
export function reportFailure(session: Session, error: unknown): number {
  const { hint, problems = [], exitCode = EXIT.failed } = detailsOf(session, error);
  const message = error instanceof Error ? error.message : String(error);
  const [first = '', ...rest] = message.split('\n');
  session.stderr.print([
    ...problems.map(problemLine),
    ...(problems.length > 0 ? [''] : []),
    [red('Error: '), first],
    ...[...rest, ...(hint ? [hint] : [])].map((line) => `  ${line}`),
  ]);
  const code = error instanceof ApiError ? error.code : undefined;
  if (session.json) session.stdout.printJson({ error: { message, code, hint, problems } }, 2);
  return exitCode;
}
