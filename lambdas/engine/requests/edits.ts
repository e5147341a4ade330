/** What a new generation leaves in the history. */
import type { EditView } from '../../../model/contract/history.ts';
import { withDefaultSettings } from '../../../model/manifest/defaults.ts';
import type { Manifest } from '../../../model/manifest/envelope.ts';
import { type Block, formatPath, leavesOf } from '../../../model/spec/paths.ts';
import { usesOf } from '../../../model/spec/references.ts';
import type { Shape } from '../../../model/spec/shape.ts';
import { lockOf } from '../../store/records/resource.ts';
import { authorOf, type Caller } from '../caller.ts';
import { noteAskers } from '../lifecycle/askers.ts';
import { addRequest } from '../lifecycle/history.ts';
import type { Services } from '../services.ts';
import { clip, clipValue } from '../text.ts';
import { editsBetween, settingsOf } from './preview/changes.ts';
import type { Proposal } from './proposal.ts';

/** An entry stays on its resource until it is filed, so it has to be small. The manifests are kept whole. */
const MOST_EDITS = 40;
const MOST_LENGTH = 300;

const fieldsOf = (shape: Shape, spec: Block): Block =>
  Object.fromEntries(leavesOf(shape, spec).map(({ path, value }) => [formatPath(path), value]));

/** Of a first generation, only the settings that are not at their defaults. A secret's new version is an edit to itself. */
function editsOf({ provider: { shape }, old, candidate }: Proposal): EditView[] {
  const { manifest, secretVersions } = candidate;
  const before = old?.manifest ?? withDefaultSettings({ policy: {} } as Manifest);
  const settings = editsBetween(settingsOf(before), settingsOf(manifest));
  if (!old) return settings;
  const rotated = usesOf(shape, manifest.spec, 'secret')
    .filter(({ name }) => old.secrets.includes(name) && old.secretVersions[name] !== secretVersions[name])
    .map(({ path, name }) => ({ path: formatPath(path), from: { secret: name }, to: { secret: name } }));
  return [...settings, ...editsBetween(fieldsOf(shape, before.spec), fieldsOf(shape, manifest.spec)), ...rotated];
}

function summaryOf({ old, candidate, adopts, changed, rebuild }: Proposal): string {
  const { generation, manifest } = candidate;
  if (adopts) return `Adopted ${manifest.external_id}.`;
  if (!old) return `Declared a new ${manifest.kind}.`;
  if (!changed) return `Applied generation ${generation} again.`;
  return `Applied generation ${generation}${rebuild ? ', with a rebuild' : ''}.`;
}

/** An unchanged manifest counts only if it has started work, as it does to mend drift. */
export function recordApply(services: Services, proposal: Proposal, caller: Caller): void {
  const { old, candidate, adopts, changed } = proposal;
  if (!changed && !lockOf(candidate)) return;
  noteAskers(old, candidate, authorOf(services, caller));
  const edits = editsOf(proposal).map(({ path, from, to }) => ({
    path: clip(path, MOST_LENGTH),
    from: clipValue(from, MOST_LENGTH),
    to: clipValue(to, MOST_LENGTH),
  }));
  const more_edits = edits.splice(MOST_EDITS).length || undefined;
  addRequest(services, candidate, caller, {
    event: adopts ? 'import' : 'apply',
    summary: summaryOf(proposal),
    edits,
    more_edits,
  });
}
