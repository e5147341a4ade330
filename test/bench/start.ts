import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FUNCTION_TIMEOUT_SECONDS } from '../../model/contract/deployment.ts';
import { type Figure, median, race, seconds } from './figures.ts';
import { bundleOf, environmentOf } from './hosted.ts';
import { run, serving } from './processes.ts';

const ROUNDS = 31;

async function* coldStarts(): AsyncGenerator<Figure> {
  for (const name of Object.keys(FUNCTION_TIMEOUT_SECONDS)) {
    const env = environmentOf(name, 'http://127.0.0.1:1', name);
    const bundle = bundleOf(name);
    const [bare, loaded] = await race(
      ROUNDS,
      () => run(process.execPath, ['-e', '0'], { env }),
      () => run(process.execPath, [bundle], { env }),
    );
    yield {
      measure: `Loading ${name}`,
      result: `${Math.round(loaded)} ms, ${(loaded / bare).toFixed(1)} times node -e 0 (${Math.round(bare)} ms)`,
    };
  }
}

async function npmStart(): Promise<Figure> {
  const data = mkdtempSync(join(tmpdir(), 'drover-bench-'));
  const times: number[] = [];
  for (let round = 0; round <= 5; round++) {
    const startedAt = performance.now();
    const { stop } = await serving('npm', ['start', '--silent', '--', '--data', data]);
    times.push(performance.now() - startedAt);
    await stop();
  }
  rmSync(data, { recursive: true });
  const time = median(times.slice(1));
  return { measure: 'npm start, until it serves', result: seconds(time), target: '5 s', met: time <= 5000 };
}

export async function* start(): AsyncGenerator<Figure> {
  yield* coldStarts();
  yield await npmStart();
}
