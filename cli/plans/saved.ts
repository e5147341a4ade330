import { writeFile } from 'node:fs/promises';
import * as z from 'zod';
import type { WorkspaceOptions } from '../../client/index.ts';
import { planView, removalPlanView } from '../../model/contract/plans.ts';
import { CliError, messageOf } from '../failures.ts';
import { displayName, readTextOrFail } from '../input.ts';
import type { Session } from '../session.ts';
import type { Changeset, PlanningOptions } from './changeset.ts';

const MOST_PLAN_BYTES = 64 * 1024 * 1024;

const savedPlan = z.object({
  drover_plan: z.literal([1, 2]),
  endpoint: z.string(),
  workspace: z.string().optional(),
  revision: z.int().optional(),
  /** The workspace's revision when the plan was made, if the plan has no revision of its own. */
  seenRevision: z.int().optional(),
  takeOver: z.boolean().optional(),
  onlyChanged: z.boolean().optional(),
  prune: z.boolean().optional(),
  resources: z.array(
    z.object({
      name: z.string(),
      kind: z.string(),
      document: z.record(z.string(), z.unknown()),
      after: z.array(z.string()),
      revive: z.boolean(),
      rebuild: z.boolean().optional(),
      // A plan from the first release has neither field.
      plan: planView.partial({ destroys: true, secret_versions: true }),
    }),
  ),
  removals: z
    .array(
      z.object({
        name: z.string(),
        kind: z.string(),
        plan: removalPlanView,
        kept: z.boolean(),
        after: z.array(z.string()),
      }),
    )
    .default([]),
  problems: z
    .array(
      z.looseObject({ message: z.string(), resource: z.string().optional(), also: z.array(z.string()).optional() }),
    )
    .default([]),
  newcomers: z.array(z.string()).optional(),
  notes: z.array(z.string()).default([]),
});

/** A flag that `apply --plan` may repeat, but not contradict. */
const SAVED_FLAGS = {
  workspace: '--workspace',
  revision: '--revision',
  takeOver: '--take-over',
  onlyChanged: '--only-changed',
  prune: '--prune',
} as const;

export type SavedChangeset = z.infer<typeof savedPlan>;
export type Saved = SavedChangeset['resources'][number];
export type SavedPlan = Saved['plan'];

async function seenRevisionOf(
  session: Session,
  { workspace, revision }: WorkspaceOptions,
): Promise<number | undefined> {
  if (workspace === undefined || revision !== undefined) return undefined;
  return (await (await session.client()).listWorkspaces()).items.find(({ name }) => name === workspace)?.revision;
}

export async function saveChangeset(session: Session, path: string, changeset: Changeset): Promise<void> {
  const { endpoint } = session;
  const seenRevision = await seenRevisionOf(session, changeset);
  const { workspace, onlyChanged, problems, plans } = changeset;
  // A CLI that knows only the first format would apply such a plan without its terms.
  const drover_plan = workspace || onlyChanged || problems.length > 0 ? 2 : 1;
  const saved = savedPlan.parse({ ...changeset, drover_plan, endpoint, seenRevision, resources: plans });
  await writeFile(path, `${JSON.stringify(saved, undefined, 2)}\n`).catch((error) => {
    throw new CliError(`${path} cannot be written: ${messageOf(error)}.`);
  });
}

function parse(text: string, path: string): SavedChangeset {
  try {
    return savedPlan.parse(JSON.parse(text));
  } catch {
    const hint = 'Make one with "drover plan -f PATH --out FILE". For manifests, use -f.';
    throw new CliError(`${displayName(path)} is not a plan that this version of Drover saved.`, { hint });
  }
}

export async function readChangeset(session: Session, path: string, flags: PlanningOptions): Promise<SavedChangeset> {
  const { host, endpoint } = session;
  const saved = parse(await readTextOrFail(host, path, MOST_PLAN_BYTES), path);
  if (saved.endpoint !== endpoint) {
    const hint = 'Give that endpoint with --endpoint, or plan again.';
    throw new CliError(`This plan was made against ${saved.endpoint}, not ${endpoint}.`, { hint });
  }
  // The revision may be known only once the plan has been merged.
  if (saved.workspace) saved.revision ??= flags.revision;
  for (const key of Object.keys(SAVED_FLAGS) as (keyof typeof SAVED_FLAGS)[]) {
    if (flags[key] === undefined || flags[key] === saved[key]) continue;
    const how = saved[key] === undefined ? `without ${SAVED_FLAGS[key]}` : `with ${SAVED_FLAGS[key]} ${saved[key]}`;
    throw new CliError(`This plan was saved ${how}. Nothing was changed.`, {
      hint: 'Leave the flag out, or plan again.',
    });
  }
  const seen = await seenRevisionOf(session, saved);
  if (seen !== undefined && seen !== saved.seenRevision)
    throw new CliError(
      `The workspace ${saved.workspace} has gone on to revision ${seen} since this plan was made. Plan again.`,
    );
  return saved;
}
