import { writeFile } from 'node:fs/promises';
import { CliError, messageOf } from '../failures.ts';
import { bold, dim, red, warningLine, yellow } from '../output/text.ts';
import { cleanUp, leftoverOf } from './clean-up.ts';
import { type Findings, type Report, reportOf, type StepResult, secondsBetween } from './report.ts';
import type { TrialStep } from './steps.ts';
import type { Attempt, TrialObject } from './trial-object.ts';

/** Under npm or npx one Ctrl-C arrives twice, and the second must not be taken for a wish to skip the clean-up. */
const ECHO_MILLISECONDS = 1000;

/** One trial, from the create to the end of its clean-up. The report is saved after each step. */
export class TrialRun {
  readonly #object: TrialObject;
  readonly #reportFile: string;
  readonly #findings: Findings;

  constructor(object: TrialObject, reportFile: string, warnings: string[]) {
    this.#object = object;
    this.#reportFile = reportFile;
    const started_at = new Date(object.session.host.now()).toISOString();
    this.#findings = { status: 'running', started_at, warnings, steps: [], left: [] };
  }

  async run(steps: TrialStep[]): Promise<Report> {
    const { session, subject } = this.#object;
    const findings = this.#findings;
    await this.#save().catch((error) => {
      throw new CliError(`${this.#reportFile} cannot be written: ${messageOf(error)}. Nothing was built.`);
    });
    // Between the two stretches of work, Ctrl-C must not end the process either.
    const stopListening = session.host.onInterrupt(() => undefined);
    try {
      const interrupted = await session.interruptible(async (signal) => {
        await this.#takeSteps(steps, signal);
        if (signal.aborted) await session.host.wait(ECHO_MILLISECONDS);
        return signal.aborted;
      });
      const passed = findings.steps.every(({ status }) => status === 'passed' || status === 'skipped');
      if (!passed) await session.interruptible((signal) => this.#cleanUp(signal));
      findings.status = passed ? 'passed' : interrupted ? 'interrupted' : 'failed';
      findings.ended_at = new Date(session.host.now()).toISOString();
      await this.#saveOrWarn();
      return reportOf(subject, findings);
    } finally {
      stopListening();
    }
  }

  async #takeSteps(steps: TrialStep[], signal: AbortSignal): Promise<void> {
    const { narrator } = this.#object.session;
    let goesOn = true;
    for (const [index, { name, title, whySkipped, run }] of steps.entries()) {
      const heading = bold(`${index + 1}/${steps.length} ${title}`);
      if (!goesOn || signal.aborted) this.#findings.steps.push({ name, status: 'not-run', operations: [] });
      else if (whySkipped) {
        narrator.print(['', [heading, dim(`: skipped, since ${whySkipped}`)]]);
        this.#findings.steps.push({ name, status: 'skipped', message: whySkipped, operations: [] });
      } else {
        narrator.print(['', heading]);
        goesOn = await this.#attempt(name, signal, (attempt) => run(this.#object, attempt));
      }
    }
  }

  async #cleanUp(signal: AbortSignal): Promise<void> {
    const object = this.#object;
    object.session.narrator.print(['', [bold('Cleaning up'), dim(' (Ctrl-C stops waiting, and says what is left)')]]);
    const done = await this.#attempt('clean-up', signal, async (attempt) => {
      this.#findings.left = await cleanUp(object, attempt);
    });
    if (!done) this.#findings.left = [await leftoverOf(object)];
  }

  /** Records how the work went, whatever it throws, and returns whether it passed. */
  async #attempt(
    name: StepResult['name'],
    signal: AbortSignal,
    work: (attempt: Attempt) => Promise<void>,
  ): Promise<boolean> {
    const { host, narrator } = this.#object.session;
    const start = host.now();
    const result: StepResult = { name, status: 'passed', started_at: new Date(start).toISOString(), operations: [] };
    try {
      await work({ signal, operations: result.operations });
    } catch (error) {
      result.status = signal.aborted ? 'interrupted' : 'failed';
      if (!signal.aborted) result.message = messageOf(error);
      narrator.print([signal.aborted ? yellow('Interrupted.') : red('That failed.')]);
    }
    this.#findings.steps.push({ ...result, seconds: secondsBetween(start, host.now()) });
    await this.#saveOrWarn();
    return result.status === 'passed';
  }

  #save(): Promise<void> {
    this.#findings.external_id = this.#object.externalId;
    const report = reportOf(this.#object.subject, this.#findings);
    return writeFile(this.#reportFile, `${JSON.stringify(report, undefined, 2)}\n`);
  }

  /** Once there may be an object, nothing is allowed to keep the trial from removing it. */
  #saveOrWarn(): Promise<void> {
    return this.#save().catch((error) => {
      this.#object.session.stderr.print([warningLine(`${this.#reportFile} cannot be written: ${messageOf(error)}.`)]);
    });
  }
}
