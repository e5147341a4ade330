import picocolors from 'picocolors';
import type { Host, Screen } from '../host.ts';
import { type Line, printable, spansOf } from './text.ts';

/** The only way to a stream, and the only place where control characters are made. */
export class Printer {
  readonly screen: Screen;
  /** Whether lines may be redrawn. */
  readonly live: boolean;
  readonly #colours: ReturnType<typeof picocolors.createColors>;

  constructor(screen: Screen, { TERM, NO_COLOR, FORCE_COLOR }: Host['env']) {
    this.screen = screen;
    this.live = Boolean(screen.isTTY) && TERM !== 'dumb';
    this.#colours = picocolors.createColors(!NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : this.live));
  }

  render(lines: Line[]): string {
    return lines.map((line) => this.#paint(line)).join('\n');
  }

  print(lines: Line[]): void {
    if (lines.length > 0) this.screen.write(`${this.render(lines)}\n`);
  }

  /** With no indent, it takes one line. */
  printJson(data: unknown, indent?: number): void {
    this.print(JSON.stringify(data, undefined, indent).split('\n'));
  }

  #paint(line: Line): string {
    return spansOf(line)
      .map((span) => (typeof span === 'string' ? printable(span) : this.#colours[span.style](printable(span.text))))
      .join('');
  }
}
