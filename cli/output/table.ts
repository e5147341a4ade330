import stringWidth from 'string-width';
import { dim, type Line, plain, spansOf } from './text.ts';

const GAP = 2;

/** Lines up cells by their width on screen. A column that is empty throughout takes no room. */
export function columns(rows: Line[][]): Line[] {
  const cellWidths = rows.map((row) => row.map((cell) => stringWidth(plain(cell))));
  const widest: number[] = [];
  for (const widths of cellWidths) {
    for (const [column, width] of widths.entries()) widest[column] = Math.max(widest[column] ?? 0, width);
  }
  return rows.map((row, index) => {
    const widths = cellWidths[index] ?? [];
    const last = widths.findLastIndex((width) => width > 0);
    return row.slice(0, last + 1).flatMap((cell, column) => {
      const room = column === last || !widest[column] ? 0 : widest[column] + GAP - (widths[column] ?? 0);
      return [...spansOf(cell), ' '.repeat(room)];
    });
  });
}

export function table(headings: string[], rows: Line[][]): Line[] {
  return columns([headings.map(dim), ...rows]);
}

/** Labels beside their values, leaving out those that have none. */
export function facts(pairs: [label: string, value: Line | null | undefined][]): Line[] {
  return columns(pairs.flatMap(([label, value]) => (value ? [[dim(label), value]] : [])));
}
