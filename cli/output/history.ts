import type { HistoryEntryView } from '../../client/index.ts';
import { moment } from '../../model/display/time.ts';
import { inline } from '../../model/display/values.ts';
import { askerText, authorText } from './authors.ts';
import { differenceLines } from './differences.ts';
import { bold, counted, dim, indented, type Line } from './text.ts';

/** A heading that says when and what, then who, why and which fields. */
function entryLines(entry: HistoryEntryView, now: number): Line[] {
  const { at, resource, summary, message, operation, approval, asked_by, edits = [], more_edits } = entry;
  const body = [
    dim(
      `by ${authorText(entry)}${operation ? `, operation ${operation}` : ''}${approval ? `, request ${approval}` : ''}`,
    ),
    ...(message ? [inline(message)] : []),
    ...(asked_by ? [`Asked for by ${askerText(asked_by, now)}`] : []),
    ...edits.flatMap(differenceLines),
    ...(more_edits ? [dim(`and ${counted(more_edits, 'more field')}`)] : []),
  ];
  return [[dim(`${moment(at, now)}  `), resource ? bold(`${resource}: `) : '', summary], ...indented(body, 4)];
}

export function historyLines(entries: HistoryEntryView[], now: number): Line[] {
  return entries.flatMap((entry, index) => [...(index > 0 ? [''] : []), ...entryLines(entry, now)]);
}
