/** What happens inside the local stack, for tests and benchmarks. Functions go by their short names, such as `api`. */
export type Trace =
  /** `action` and `resources` are what IAM would authorise. */
  | { type: 'aws'; function: string; action: string; resources: string[] }
  | { type: 'invocation'; function: string; milliseconds: number; error?: string }
  | { type: 'output'; function: string; line: string }
  | { type: 'transition'; execution: string; state: string; input: unknown }
  | { type: 'event'; detailType: string; detail: Record<string, unknown> };

export type Observer = (trace: Trace) => void;
