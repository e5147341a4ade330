import { createLogUpdate } from 'log-update';
import type { ApprovalView, OperationView } from '../../client/index.ts';
import { isHeld } from '../../model/display/operations.ts';
import { elapsed, relative } from '../../model/display/time.ts';
import type { Printer } from '../output/printer.ts';
import { bold, cyan, dim, type Line, type Span, spansOf, yellow } from '../output/text.ts';
import type { Session } from '../session.ts';
import { bulletinsOf, progressVerb } from './bulletins.ts';
import { APPROVAL_PACE } from './polling.ts';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MILLISECONDS = 100;
/** Some CI systems end a job that prints nothing for ten minutes. */
const LONGEST_SILENCE_MILLISECONDS = 60_000;

function timesOf({ requested_at, expires_at }: ApprovalView, now: number): string {
  return `(${elapsed({ started_at: requested_at }, now)}; lapses ${relative(expires_at, now)})`;
}

/** A log of what happens to each resource. On a terminal, what is under way is redrawn beneath it. */
export class Progress {
  readonly #printer: Printer;
  readonly #now: () => number;
  readonly #nameWidth: number;
  readonly #running = new Map<string, OperationView>();
  readonly #pending = new Map<string, ApprovalView>();
  readonly #said = new Set<string>();
  readonly #lastSaidAt = new Map<string, number>();
  readonly #footer: ReturnType<typeof createLogUpdate> | undefined;
  readonly #timer: NodeJS.Timeout | undefined;

  constructor({ narrator, host }: Session, names: string[]) {
    this.#printer = narrator;
    this.#now = host.now;
    this.#nameWidth = Math.max(0, ...names.map(({ length }) => length));
    if (!narrator.live) return;
    this.#footer = createLogUpdate(narrator.screen, { showCursor: true });
    this.#timer = setInterval(() => this.#draw(), FRAME_MILLISECONDS);
  }

  say(name: string, line: Line): void {
    this.#footer?.clear();
    this.#printer.print([[this.#label(name), ...spansOf(line)]]);
    this.#lastSaidAt.set(name, this.#now());
    this.#draw();
  }

  /** Says whatever is new in this reading of an operation. */
  update(operation: OperationView): void {
    const { id, resource, status } = operation;
    const now = this.#now();
    if (status === 'running') this.#running.set(resource, operation);
    else this.#running.delete(resource);

    for (const { topic, line, transient } of bulletinsOf(operation, now)) {
      const key = `${resource} ${id} ${topic}`;
      if (this.#said.has(key) || (transient && this.#footer)) continue;
      this.#said.add(key);
      this.say(resource, line);
    }
    const silent = now - (this.#lastSaidAt.get(resource) ?? now) >= LONGEST_SILENCE_MILLISECONDS;
    if (status === 'running' && silent && !this.#footer) {
      this.say(resource, dim(`Still ${progressVerb(operation).toLowerCase()} (${elapsed(operation, now)})`));
    }
  }

  /** Says whatever is new in this reading of a request that waits for a second person. */
  updateApproval(name: string, approval: ApprovalView): void {
    const known = this.#pending.get(name)?.approved_by ?? [];
    this.#pending.set(name, approval);
    for (const approver of approval.approved_by.filter((each) => !known.includes(each))) {
      this.say(name, `Approved by ${approver}; it needs another approver`);
    }
    // The wait may last hours, so one line covers all requests. It is printed if the next reading would be too late.
    const now = this.#now();
    const silence = now - Math.max(...this.#lastSaidAt.values());
    if (this.#footer || silence + APPROVAL_PACE.longestPause < LONGEST_SILENCE_MILLISECONDS) return;
    const others = this.#pending.size > 1 ? `, and for ${this.#pending.size - 1} more` : '';
    this.say(name, dim(`Still waiting for the approval of ${approval.id} ${timesOf(approval, now)}${others}`));
  }

  forgetApproval(name: string): void {
    this.#pending.delete(name);
  }

  close(): void {
    clearInterval(this.#timer);
    this.#footer?.clear();
  }

  #label(name: string): Span {
    return bold(`${name.padEnd(this.#nameWidth)}  `);
  }

  #draw(): void {
    if (!this.#footer) return;
    const now = this.#now();
    const spinner = cyan(SPINNER.charAt(Math.floor(now / FRAME_MILLISECONDS) % SPINNER.length));
    const rows = [...this.#running.values()].map((operation): Line => {
      const held = isHeld(operation);
      const step = held ? undefined : operation.steps.findLast(({ status }) => status === 'running');
      const activity = ` ${step?.summary ?? progressVerb(operation)} `;
      const notes = [elapsed(step ?? operation, now), operation.message].filter(Boolean);
      return [this.#label(operation.resource), held ? yellow('‖') : spinner, activity, dim(`(${notes.join('; ')})`)];
    });
    for (const [name, approval] of this.#pending) {
      const activity = ` Waiting for the approval of ${approval.id} `;
      rows.push([this.#label(name), yellow('‖'), activity, dim(timesOf(approval, now))]);
    }
    // What has scrolled off the screen cannot be redrawn, and a row may wrap.
    const room = Math.max(1, Math.floor((this.#printer.screen.rows || 24) / 3));
    const shown = rows.length > room ? [...rows.slice(0, room), dim(`and ${rows.length - room} more`)] : rows;
    if (shown.length > 0) this.#footer(this.#printer.render(shown));
  }
}
