import { closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { asBlock, type Block } from '../model/spec/paths.ts';
import type { Observer } from './trace.ts';

export interface Journal {
  observe: Observer;
  close(): void;
}

function parsed(line: string): Block {
  try {
    return asBlock(JSON.parse(line));
  } catch {
    return {};
  }
}

/** Stands in for CloudWatch: this run's logs go to a file, and events and errors get one line in `log` too. */
export function openJournal(
  folder: string,
  log: (line: string) => void,
  onWriteFailure: (error: unknown) => void,
): Journal {
  let file: number | undefined = openSync(join(folder, 'functions.log'), 'w', 0o600);
  return {
    observe(trace) {
      if (file === undefined) return;
      if (trace.type === 'event') {
        const { resource, message } = trace.detail;
        log([resource, trace.detailType, message].filter(Boolean).join(': '));
      }
      if (trace.type !== 'output') return;
      const { _aws: metrics, level, message, error } = parsed(trace.line);
      if (metrics) return;
      try {
        writeSync(file, `${trace.function} ${trace.line}\n`);
      } catch (error) {
        onWriteFailure(error);
      }
      if (level === 'ERROR')
        log([`${trace.function} function`, message, asBlock(error).message].filter(Boolean).join(': '));
    },
    close() {
      if (file !== undefined) closeSync(file);
      file = undefined;
    },
  };
}
