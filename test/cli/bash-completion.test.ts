import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';

/** Calls the function as bash does on a Tab. `compopt` works only then, so here it prints its arguments. */
const TAB = `
drover() { "$NODE" bin/drover.js "$@"; }
compopt() { echo "$*"; }
eval "$(drover completion bash)"
COMP_LINE=$1 COMP_POINT=\${#1} COMP_WORDS=("\${@:2}") COMP_CWORD=$(($# - 2))
_drover
echo "\${COMPREPLY[*]}"`;

it.each([
  ['drover ho', ['drover', 'ho'], '+o default\nhold holds'],
  ['drover plan --format=m', ['drover', 'plan', '--format', '=', 'm'], '+o default\nmarkdown'],
  ['drover --endpoint http://x  ro', ['drover', '--endpoint', 'http', ':', '//x', 'ro'], '+o default\nroll'],
  ['drover apply -m "a b" -f ', ['drover', 'apply', '-m', '"a b"', '-f', ''], ''],
  ['drover local --data ', ['drover', 'local', '--data', ''], '+o default -o dirnames'],
])('bash completes "%s"', (line, pieces, expected) => {
  const env = { ...process.env, NODE: process.execPath };
  expect(execFileSync('bash', ['-c', TAB, 'bash', line, ...pieces], { env, encoding: 'utf8' }).trim()).toBe(expected);
});
