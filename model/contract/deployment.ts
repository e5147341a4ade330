/** What the stack and its handlers agree on. */

export const OPERATION_TYPES = ['create', 'update', 'delete', 'import'] as const;
export type OperationType = (typeof OPERATION_TYPES)[number];

/** One per file in `handlers/`. Once the send function's time is up, an attempt with no outcome is known to be dead. */
export const FUNCTION_TIMEOUT_SECONDS = {
  api: 29,
  plan: 120,
  send: 90,
  poll: 120,
  finish: 30,
  sweep: 240,
  check: 120,
} as const;
export type FunctionName = keyof typeof FUNCTION_TIMEOUT_SECONDS;

export interface Environment {
  DROVER_TABLE: string;
  /** JSON: the configured accounts. */
  DROVER_ACCOUNTS: string;
  /** The path of a JSON file with more of them, where they do not all fit the environment. */
  DROVER_ACCOUNTS_FILE?: string;
  /** The path of a JSON file with the rules, if there are any. Only `api` has it. */
  DROVER_RULES_FILE?: string;
  /** The same for the price file. */
  DROVER_PRICES_FILE?: string;
  /** Manifest secrets are stored under this prefix, and credentials never are. */
  DROVER_SECRET_PREFIX: string;
  /** A state machine's ARN is this followed by the operation's type. */
  DROVER_MACHINE_ARN_PREFIX: string;
  DROVER_QUEUE_URL: string;
  DROVER_EVENT_BUS: string;
  /** The ARNs of the roles that keyless accounts trust, where the stack has them. Only `send` is told of the writer. */
  DROVER_READER_ROLE?: string;
  DROVER_WRITER_ROLE?: string;
  /** The time between two full checks, less one interval. Only `check` has it. */
  DROVER_REST_SECONDS?: string;
  /** Divides every duration that the engine keeps. Unset in a deployed stack. */
  DROVER_SPEED?: string;
}

/** The two roles' names differ only in their last word. */
export const writerRoleBeside = (readerRole: string): string => readerRole.replace(/reader$/, 'writer');

/** All keys are strings. The index holds resources only, and is sorted by `sk`, which for them is the name. */
export const TABLE_LAYOUT = {
  partitionKey: 'pk',
  sortKey: 'sk',
  index: { name: 'fleet', partitionKey: 'fleet', sortKey: 'sk', attributes: ['summary'] },
} as const;

export const METRICS = {
  namespace: 'Drover',
  /** Each has one dimension, `service`, which is `POWERTOOLS_SERVICE_NAME`. */
  sweeps: 'Sweeps',
  resources: 'Resources',
  stuckOperations: 'StuckOperations',
  failingChecks: 'FailingChecks',
} as const;

export const EVENT_SOURCE = 'drover';

/** The `detail-type` of each event. */
export const EVENT_TYPES = [
  'Operation Started',
  'Operation Succeeded',
  'Operation Failed',
  'Operation Cancelled',
  'Drift Found',
  'Drift Mended',
  'Resource Expiring',
  'Resource Expired',
  'Check Failing',
  'Check Recovered',
  'Approval Requested',
  'Approval Approved',
  'Approval Rejected',
] as const;
export type EventType = (typeof EVENT_TYPES)[number];

/** All that an execution carries from state to state. It starts with `next: 'plan'`. */
export interface Turn {
  name: string;
  operation: string;
  epoch: number;
  step: number;
  /** Tasks run so far, so that the execution can hand over before its history is full. */
  turns: number;
  next: 'plan' | 'send' | 'poll' | 'pause' | 'finish' | 'handover' | 'stop' | 'fail';
  wait_seconds: number;
  /** Put there by a Catch. */
  error?: { Error?: string; Cause?: string };
}
