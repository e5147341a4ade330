import type { JSX } from 'preact';
import { Menu } from '../ui/fields.tsx';

const files = import.meta.glob<string>(['../../examples/*/*.yaml', '!../../examples/fleet/*'], {
  query: '?raw',
  import: 'default',
  eager: true,
});

/** The examples that are one manifest each, by file name. */
const EXAMPLES = new Map(
  Object.entries(files)
    .filter(([, text]) => !/^---/m.test(text))
    .map(([path, text]) => [path.replace('../../examples/', ''), text]),
);

const exampleNamed = (text: string): string | undefined => [...EXAMPLES].find(([, each]) => each === text)?.[0];

export function ExampleMenu({ text, onChoose }: { text: string; onChoose(text: string): void }): JSX.Element {
  const options = [...EXAMPLES.keys()].map((file): [string, string] => [file, file]);
  return (
    <Menu
      label="Example"
      value={exampleNamed(text) ?? ''}
      options={[['', 'Start from an example'], ...options]}
      onChange={(file) => onChoose(EXAMPLES.get(file) ?? '')}
    />
  );
}
