import * as z from 'zod';
import { CloudError, type CloudFailure, type FailureClass } from '../../../model/cloud.ts';

const AUTH =
  /^(InvalidAccessKeyId|InvalidSecurityToken|MissingSecurityToken|SignatureDoesNotMatch|IncompleteSignature)/;
const BUSY = /^(ConcurrentModification|OperationDenied\.ClusterStatus|SignatureNonceUsed)/;
const UNKNOWN = /^(ServiceUnavailable|InternalError|UnknownError)/;

/** RAM does not allow the call. */
export const DENIED = /^(Forbidden|NotAuthorized|NoPermission)/;

/** EMR's own codes for stock, quota and balance, and those of ECS that it may pass on. */
export const SHORTAGE =
  /OutOfStock|NoStock|ResourceNotEnough|QuotaExceed|InsufficientBalance|NotEnoughBalance|Arrearage/;

const apiError = z.object({
  data: z.object({ Code: z.coerce.string(), Message: z.string().catch(''), RequestId: z.string().optional() }),
  entry: z.object({ response: z.object({ statusCode: z.number() }) }),
});

/** The error code counts for more than the HTTP status: throttling and a missing cluster are both 400. */
export function classify(code: string, status: number): FailureClass {
  if (code.includes('Throttling')) return 'throttled';
  if (status >= 500 || UNKNOWN.test(code)) return 'unknown';
  if (AUTH.test(code)) return 'auth';
  return BUSY.test(code) ? 'busy' : 'refused';
}

/** What the SDK threw, as text. */
export function failureOf(action: string, thrown: unknown): CloudFailure {
  const { data: reply } = apiError.safeParse(thrown);
  if (!reply) return { class: 'unknown', action, ...transportFailure(thrown) };
  const { Code: code, Message, RequestId: requestId } = reply.data;
  // A signature error quotes the whole request, encoded twice, where no search for a secret would find it.
  const message = Message.replace(/\s*server string to sign is.*/is, '');
  return { class: classify(code, reply.entry.response.statusCode), action, code, message, requestId };
}

function transportFailure(thrown: unknown): Pick<CloudFailure, 'code' | 'message'> {
  // The SDK's JSON parser throws plain objects.
  if (!(thrown instanceof Error) || thrown instanceof SyntaxError) {
    return { code: 'UnreadableReply', message: 'the reply was not JSON' };
  }
  if (/Timeout|Abort/.test(thrown.name)) return { code: 'Timeout', message: 'no reply came in time' };
  return { code: 'code' in thrown ? String(thrown.code) : 'NetworkError', message: 'the connection failed' };
}

/** Whether the cloud gave a final answer, and with such a code if one is given. */
export function isRefusal(error: unknown, code: RegExp = /^/): boolean {
  return error instanceof CloudError && error.failure.class === 'refused' && code.test(error.failure.code);
}
