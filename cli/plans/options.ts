import { type Command, Option } from 'commander';
import { varFileOption, varOption } from '../manifests/variables.ts';
import { rebuildOption, revisionOption, reviveOption, workspaceOption } from '../options.ts';

/** The options that `plan` and `apply` share. */
export function withPlanningOptions(command: Command): Command {
  const options = [
    varOption(),
    varFileOption(),
    workspaceOption(),
    revisionOption(),
    new Option('--take-over', 'take resources from the workspace that owns them'),
    new Option('--prune', "delete the workspace's resources that the files no longer hold"),
    new Option('--allow-empty', 'prune even if the files hold no manifest'),
    new Option('--only-changed', 'leave alone the resources whose manifests are unchanged, and their drift'),
    new Option('--keep-going', 'go on without the resources that are refused or cannot be read, and exit 1'),
    rebuildOption(),
    reviveOption(),
  ];
  return options.reduce((each, option) => each.addOption(option), command);
}
