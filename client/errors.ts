import type { ApprovalView } from '../model/contract/approvals.ts';
import type { FieldErrorView, ProblemCode, ProblemView } from '../model/contract/problems.ts';

/** The API answered with an error. */
export class ApiError extends Error {
  override readonly name = 'ApiError';
  readonly status: number;
  /** Undefined where the answer came from something in front of Drover, such as API Gateway. */
  readonly problem: ProblemView | undefined;

  constructor(status: number, message: string, problem?: ProblemView) {
    super(message);
    this.status = status;
    this.problem = problem;
  }

  get code(): ProblemCode | undefined {
    return this.problem?.code;
  }

  get errors(): FieldErrorView[] {
    return this.problem?.errors ?? [];
  }
}

/** The request waits for a second person, and has changed nothing yet. It is thrown so that nobody takes it for done. */
export class ApprovalPending extends Error {
  override readonly name = 'ApprovalPending';
  readonly approval: ApprovalView;

  constructor(approval: ApprovalView) {
    super(
      `This needs a second person, and nothing has changed yet. An approver can run "drover approve ${approval.id}".`,
    );
    this.approval = approval;
  }
}

/** No answer came, so a request that changes something may or may not have arrived. */
export class ConnectionError extends Error {
  override readonly name = 'ConnectionError';
}

/** The request could not be made as given, and nothing was sent. */
export class RequestError extends Error {
  override readonly name = 'RequestError';
}

export function isProblem(error: unknown, code: ProblemCode): error is ApiError {
  return error instanceof ApiError && error.code === code;
}

/** Undefined where the API says that there is no such thing. Any other error is thrown. */
export async function unlessAbsent<Value>(reading: Promise<Value>): Promise<Value | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (isProblem(error, 'not-found')) return undefined;
    throw error;
  }
}
