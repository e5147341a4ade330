import type { JSX } from 'preact';

const STROKES = {
  check: 'M3.5 8.5l3 3 6-7',
  cross: 'M4 4l8 8M12 4l-8 8',
  warning: 'M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1',
  moon: 'M13.5 9.5a5.8 5.8 0 1 1-7-7 4.8 4.8 0 0 0 7 7z',
  spinner: 'M8 2.5a5.5 5.5 0 1 1-5.5 5.5',
  pause: 'M5.5 3.5v9M10.5 3.5v9',
  stop: 'M4 4h8v8h-8z',
  info: 'M8 14.5a6.5 6.5 0 1 0 0-13 6.5 6.5 0 0 0 0 13zM8 7.5v3.5M8 5v.1',
  lock: 'M3.5 7.5h9v6h-9zM5.5 7.5v-2.5a2.5 2.5 0 0 1 5 0v2.5',
  search: 'M7 11.5a4.5 4.5 0 1 0 0-9 4.5 4.5 0 0 0 0 9zM10.5 10.5l3.5 3.5',
  branch:
    'M4.5 2v8.5M4.5 14a1.7 1.7 0 1 0 0-3.5 1.7 1.7 0 0 0 0 3.5M11.5 6a1.7 1.7 0 1 0 0-3.5 1.7 1.7 0 0 0 0 3.5c0 3-3 4-6 5',
  plus: 'M8 3v10M3 8h10',
};

export type IconName = keyof typeof STROKES;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class={`icon ${name}-icon`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={STROKES[name]} />
    </svg>
  );
}
