import type { WireReply } from '../cloud.ts';

/** Thrown by a handler to answer with an error. */
export class Refusal extends Error {
  readonly reply: WireReply;

  constructor(status: number, body: unknown) {
    super(`HTTP ${status}`);
    this.reply = { status, body };
  }
}

/** Resource Manager's front door wraps its errors. */
export const frontDoorError = (status: number, code: string, message: string): Refusal =>
  new Refusal(status, { error: { code, message } });

/** HDInsight's own are flat. */
export const serviceError = (status: number, code: string, message: string): Refusal =>
  new Refusal(status, { code, message });

export const badRequest = (message: string): Refusal => serviceError(400, 'BadRequest', message);

export const ok = (body: unknown, headers?: Record<string, string>): WireReply => ({ status: 200, headers, body });

export function guid(hex: string): string {
  return hex.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12})$/, '$1-$2-$3-$4-$5');
}
