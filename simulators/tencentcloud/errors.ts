/** An API error. It goes out inside HTTP 200, as all of Tencent's do. */
export class ApiError extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export function refuseIf(broken: unknown, code: string, message: string): void {
  if (broken) throw new ApiError(code, message);
}
