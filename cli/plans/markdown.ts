/** A plan as a pull request comment. */

import type { DestructionView } from '../../client/index.ts';
import { approverTexts } from '../../model/display/approvals.ts';
import { moment } from '../../model/display/time.ts';
import { problemLine } from '../failures.ts';
import { codeSpan, folded } from '../output/markdown.ts';
import { counted, type Line, plain } from '../output/text.ts';
import type { Changeset } from './changeset.ts';
import { changesAnything, consentArguments, isSkipped, needsConsent, type Planned } from './planning.ts';
import type { Removal } from './removals.ts';
import { summaryOf, totalOf } from './render.ts';
import { fateOf, planLines, removalLines } from './resource-lines.ts';

/**
 * GitHub takes 65,536 characters. Bytes are never fewer, however it counts characters, and what is left over lets a
 * workflow add a line of its own.
 */
const MOST_BYTES = 65_000;
/** Kept for each list, so that no amount of destruction hides the fact that something was refused. */
const RESERVED_BYTES = 4000;

interface Section {
  title: string;
  /** Each is shown whole or not at all. */
  items: string[][];
  /** What an item is, for counting those that do not fit. */
  noun: string;
}

const bytesOf = (lines: string[]): number => lines.reduce((sum, line) => sum + Buffer.byteLength(line) + 1, 0);

function listOf(title: string, noun: string, texts: string[]): Section {
  return { title, noun, items: texts.map((text) => [`- ${text}`]) };
}

function destructionText(name: string, { cause, at, summary }: DestructionView, now: number): string {
  return `**${codeSpan(name)}**${at ? ` on ${codeSpan(moment(at, now))}` : ''}: ${codeSpan(`${cause}: ${summary}`)}`;
}

function destroyedNow(planned: Planned, now: number): string[] {
  const { name, plan } = planned;
  const consent = ` **Needs ${codeSpan(consentArguments(planned).join(' '))}.**`;
  return plan.destroys
    .filter(({ at }) => !at)
    .map(
      (each) => destructionText(name, each, now) + (each.cause === 'replace' && needsConsent(planned) ? consent : ''),
    );
}

function pruned({ name, plan }: Removal, now: number): string[] {
  // One that is asleep has no object to destroy, and is deleted all the same.
  const record: DestructionView = { cause: 'delete', at: null, summary: `Deletes the resource ${name}.` };
  const destroys = plan.destroys.length > 0 ? plan.destroys : [record];
  return destroys.map((each) => `${destructionText(name, each, now)} Pruned, since no file holds it.`);
}

function destroyedLater(plans: Planned[], now: number): string[] {
  return plans
    .flatMap(({ name, plan }) => plan.destroys.flatMap((each) => (each.at ? [{ name, each, at: each.at }] : [])))
    .sort((one, other) => Date.parse(one.at) - Date.parse(other.at))
    .map(({ name, each }) => destructionText(name, each, now));
}

function awaitingApproval({ name, plan: { needs_approval } }: Planned | Removal): string[] {
  if (!needs_approval) return [];
  return [
    `**${codeSpan(name)}**: ${[...needs_approval.reasons, ...approverTexts(needs_approval)].map(codeSpan).join(' ')}`,
  ];
}

function listsOf({ plans, removals, problems, notes }: Changeset, now: number): Section[] {
  const applied = plans.filter((each) => !isSkipped(each));
  const unchanged = applied.filter((each) => !changesAnything(each));
  return [
    listOf('Needs a second person', 'resource', [...applied, ...removals].flatMap(awaitingApproval)),
    listOf('Destroys now', 'destruction', [
      ...applied.flatMap((each) => destroyedNow(each, now)),
      ...removals.filter(({ kept }) => !kept).flatMap((each) => pruned(each, now)),
    ]),
    listOf('Destroys later', 'destruction', destroyedLater(applied.filter(changesAnything), now)),
    listOf('Destroys later, with or without this change', 'destruction', destroyedLater(unchanged, now)),
    listOf('Refused', 'problem', problems.map(problemLine).map(codeSpan)),
    listOf(
      'Forgotten, and left running and billed',
      'resource',
      removals.filter(({ kept }) => kept).map(({ name }) => codeSpan(name)),
    ),
    listOf('Notes', 'note', notes.map(codeSpan)),
  ].filter(({ items }) => items.length > 0);
}

/** The terminal's form of one resource, moved to the margin, where `+` and `-` get their colours. */
function detailsOf([title = '', ...body]: Line[]): string[] {
  const lines = body.map((line) => plain(line).replace(/^ {4}/, ''));
  return folded(title, lines.filter(Boolean));
}

function detailsSection({ plans, removals }: Changeset, now: number): Section {
  const notable = plans.filter((each) => fateOf(each) !== 'none' || each.plan.warnings.length > 0);
  const resources = [
    ...notable.map((each) => planLines(each, now)),
    ...removals.map((each) => removalLines(each, now)),
  ];
  return { title: 'Details', noun: 'resource', items: resources.map(detailsOf) };
}

/** The section with only these of its items, and a count of the others. */
function sectionLines({ title, noun, items }: Section, shown: string[][] = items): string[] {
  if (items.length === 0) return [];
  const missing = items.length - shown.length;
  const notice = `**Not listed: ${counted(missing, noun)}**, for GitHub's size limit. Run \`drover plan\` to see all.`;
  return ['', `### ${title}`, '', ...shown.flat(), ...(missing > 0 ? ['', notice] : [])];
}

/** As many items as fit, in order. One that is too big does not keep out the smaller ones after it. */
function itemsWithin(section: Section, room: number): string[][] {
  if (bytesOf(sectionLines(section)) <= room) return section.items;
  let left = room - bytesOf(sectionLines(section, []));
  const shown: string[][] = [];
  for (const item of section.items) {
    if (bytesOf(item) > left) continue;
    shown.push(item);
    left -= bytesOf(item);
  }
  return shown;
}

function openingOf(changeset: Changeset): string[] {
  const { workspace, revision } = changeset;
  // A workflow finds its earlier comment by this.
  const marker = `<!-- drover-plan${workspace ? ` ${workspace.replace(/[^\w-]/g, '_')}` : ''} -->`;
  const subject = workspace ? ` for ${codeSpan(workspace)}` : '';
  const heading = `## Drover plan${subject}${revision === undefined ? '' : `, revision ${revision}`}`;
  const total = totalOf(changeset).flatMap((line) => ['', codeSpan(line)]);
  return [marker, heading, '', `**${plain(summaryOf(changeset))}**`, ...total];
}

/** Earlier sections get room first, and the details get any only if every list is whole. */
export function renderMarkdown(changeset: Changeset, now: number): string[] {
  const lists = listsOf(changeset, now);
  const details = detailsSection(changeset, now);
  const reserves = lists.map((list) => Math.min(bytesOf(sectionLines(list)), RESERVED_BYTES));
  const comment = openingOf(changeset);
  let listsAreWhole = true;
  for (const [index, list] of lists.entries()) {
    const reserved = reserves.slice(index + 1).reduce((sum, each) => sum + each, bytesOf(sectionLines(details, [])));
    const shown = itemsWithin(list, MOST_BYTES - bytesOf(comment) - reserved);
    comment.push(...sectionLines(list, shown));
    listsAreWhole &&= shown.length === list.items.length;
  }
  return [
    ...comment,
    ...sectionLines(details, listsAreWhole ? itemsWithin(details, MOST_BYTES - bytesOf(comment)) : []),
  ];
}
