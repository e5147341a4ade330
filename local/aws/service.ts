/** One action of an AWS service that speaks the JSON protocol. */
export interface Action<Input = never> {
  /** The IAM action, with its service. */
  permission: string;
  resources(input: Input): string[];
  run(input: Input): object | Promise<object>;
}

/** Actions by their `X-Amz-Target`. */
export type Service = Record<string, Action>;

/** The SDK raises an exception of this name. */
export class AwsError extends Error {
  constructor(name: string, message: string) {
    super(message);
    this.name = name;
  }
}

/** The JSON protocol writes times as seconds since the epoch. */
export const epochSeconds = (): number => Date.now() / 1000;
