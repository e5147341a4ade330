import { secondsOf } from '../../model/manifest/duration.ts';
import type { Deployed } from '../template.ts';

interface ScheduleOptions {
  rule: Deployed<'AWS::Events::Rule'>;
  /** In place of the rule's own rate. */
  intervalSeconds: number | undefined;
  speed: number;
  deliver(functionArn: string, event: unknown): Promise<unknown>;
  /** Whether checks that an earlier sweep queued are still waiting. */
  hasBacklog(): boolean;
}

/** Reads an expression such as `rate(5 minutes)`. */
const secondsOfRate = (expression = ''): number => secondsOf(expression.replace(/^rate\((\d+ \w)\w*\)$/, '$1')) ?? 0;

/** The EventBridge rule that starts the sweep. */
export class LocalSchedule {
  readonly #options: ScheduleOptions;
  #timer: NodeJS.Timeout | undefined;
  #sweeping = false;

  constructor(options: ScheduleOptions) {
    this.#options = options;
  }

  start(): void {
    const { rule, intervalSeconds = secondsOfRate(rule.ScheduleExpression), speed } = this.#options;
    this.#timer = setInterval(() => this.#sweep(), (intervalSeconds * 1000) / speed);
    void this.#sweep();
  }

  close(): void {
    clearInterval(this.#timer);
  }

  async #sweep(): Promise<void> {
    const { rule, deliver, hasBacklog } = this.#options;
    // At a high speed one machine cannot keep up with the schedule, and the queue would grow without end.
    if (this.#sweeping || hasBacklog()) return;
    this.#sweeping = true;
    const event = { source: 'aws.events', 'detail-type': 'Scheduled Event', time: new Date(), detail: {} };
    await Promise.allSettled(rule.Targets.map(({ Arn }) => deliver(Arn, event)));
    this.#sweeping = false;
  }
}
