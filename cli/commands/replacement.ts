import type { Command } from 'commander';
import type { ReplacementView } from '../../client/index.ts';
import { etagOf } from '../../model/contract/etag.ts';
import { perform } from '../operations/perform.ts';
import { messageOption, noWaitOption, yesOption } from '../options.ts';
import { warningLine } from '../output/text.ts';
import { confirm } from '../prompts.ts';
import type { Session } from '../session.ts';

interface EndingOptions {
  message?: string;
  yes?: boolean;
  wait: boolean;
}

type Ending = 'promote' | 'abort';

const DATA = 'with the data on its own disks';

/** Undefined where the server will refuse, and say why. */
function consequenceOf(ending: Ending, { stage, old, new: fresh }: ReplacementView): string | undefined {
  if (ending === 'abort') {
    const what = ['the new object', fresh.external_id].filter(Boolean).join(' ');
    return `this deletes ${what}, ${DATA}, and goes back to ${old.external_id} and its manifest. The present schedule and expiry stay.`;
  }
  const hasMoved = stage === 'overlap' || stage === 'promoted';
  return hasMoved ? `this deletes the old object ${old.external_id}, ${DATA}.` : undefined;
}

async function end(session: Session, ending: Ending, name: string, options: EndingOptions): Promise<void> {
  const client = await session.client();
  const resource = await client.getResource(name);
  const { replacement } = resource.status;
  const consequence = replacement && consequenceOf(ending, replacement);
  if (consequence) {
    session.narrator.print([warningLine(consequence)]);
    await confirm(session, `${ending === 'promote' ? 'Promote' : 'Abort the replacement of'} ${name}?`, options);
  }
  const request = { message: options.message, etag: etagOf(resource) };
  await perform(session, [{ name, send: async () => (await client[ending](name, request)).operation }], options);
}

const DESCRIPTIONS: [Ending, string][] = [
  ['promote', 'End the overlap of a create-first replacement: delete the old object'],
  ['abort', 'Delete the new object of a create-first replacement, and go back to the old manifest'],
];

export function register(program: Command, session: Session): void {
  for (const [ending, description] of DESCRIPTIONS) {
    program
      .command(ending)
      .description(description)
      .argument('<name>', 'the resource')
      .addOption(messageOption())
      .addOption(yesOption())
      .addOption(noWaitOption())
      .action((name: string, options: EndingOptions) => end(session, ending, name, options));
  }
}
