interface Job {
  at: number;
  run(): Promise<void>;
}

/** Virtual time. It moves only between jobs, which run one at a time, in the order in which they fell due. */
export class Clock {
  now: number;
  readonly #jobs: Job[] = [];

  constructor(now: number) {
    this.now = now;
  }

  after(seconds: number, run: Job['run']): void {
    const at = this.now + Math.round(seconds * 1000);
    this.#jobs.splice(this.#jobs.findLastIndex((job) => job.at <= at) + 1, 0, { at, run });
  }

  /** Returns whether `done` came true before the time was up. */
  async run(seconds: number, done: () => boolean = () => false): Promise<boolean> {
    const end = this.now + seconds * 1000;
    while (!done()) {
      const [job] = this.#jobs;
      if (!job || job.at > end) {
        this.now = Math.max(this.now, end);
        return false;
      }
      this.#jobs.shift();
      this.now = Math.max(this.now, job.at);
      await job.run();
    }
    return true;
  }
}
