import { processHost } from './host.ts';
import { run } from './program.ts';

// A reader that has seen enough, such as `head`, must not cut an apply short.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.exitCode = 1;
  });
}

const exitCode = await run(process.argv.slice(2), processHost);
process.exitCode ||= exitCode;
