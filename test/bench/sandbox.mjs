// Plain JavaScript, so that no TypeScript loader counts towards the handler's memory.
import { pathToFileURL } from 'node:url';

const { handler } = await import(pathToFileURL(process.argv[2]).href);

process.on('message', async (event) => {
  const before = process.cpuUsage();
  const context = { awsRequestId: 'bench', getRemainingTimeInMillis: () => 240_000 };
  const outcome = await handler(event, context).then(
    (result) => ({ result }),
    (error) => ({ error: String(error) }),
  );
  const { user, system } = process.cpuUsage(before);
  process.send({ ...outcome, cpuMilliseconds: (user + system) / 1000 });
});
