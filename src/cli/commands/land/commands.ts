import { type Command, Option } from 'commander';
import { LandWishes } from '../../../model/landing.ts';
import { define, parseFlags, printing, repeatable } from '../../core/command.ts';
import type { Printout } from '../../core/output.ts';
import { withSessions } from '../../core/several.ts';
import { forecast } from './forecast.ts';
import { cancelAll, landAll } from './land.ts';
import { printoutOf } from './report.ts';

interface LandFlags extends Omit<LandWishes, 'checks' | 'pullRequest'> {
  check?: string[];
  pr?: boolean;
  dryRun?: boolean;
  wait: boolean;
  cancel?: boolean;
}

export function addLand(program: Command): void {
  define(program, {
    usage: 'land <session...>',
    summary:
      "test each session's work as it will be on its target, put it there and tidy up; exit with 3 if one needs you",
    example: 'reeve land fix-login cart --check "npm test" --hand-back',
  })
    .option('--check <command>', "must pass, besides the repository's and the goal's; repeatable", repeatable)
    .option('--squash', 'as one commit')
    .option('--no-squash', 'keep its commits, whatever the config says')
    .option('-m, --message <text>', 'for the commit (default: a description of the work)')
    .option('--into <branch>', 'default: the branch that the worktree was made from')
    .option('--pr', 'push it and open a pull request, rather than move the target')
    .option('--no-pr', 'move the target, whatever the config says')
    .option('--hand-back', 'have the agent mend a conflict or a failed check, up to three times')
    .option('--no-hand-back', 'leave those to you, whatever the config says')
    .option('--keep', 'keep the worktree, and do not archive the session')
    .option('--unverified', 'land it although its goal is not verified')
    .option('--no-wait', 'return once it is queued')
    .option('--dry-run', 'only say what would happen')
    .addOption(new Option('--cancel', 'take it out of the queue').conflicts('dryRun'))
    .action(printing(land));
}

function land(names: string[], { check, pr, dryRun, wait, cancel, ...flags }: LandFlags): Promise<Printout> {
  const wishes = parseFlags(LandWishes, { ...flags, checks: check, pullRequest: pr });
  return withSessions(names, async (targets) => {
    if (cancel) return printoutOf(await cancelAll(targets));
    if (dryRun) return printoutOf(await Promise.all(targets.map((target) => forecast(target, wishes))));
    return printoutOf(await landAll(targets, wishes, { wait }));
  });
}
