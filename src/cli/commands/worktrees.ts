import type { Command } from 'commander';
import { formatMoment } from '../../model/format.ts';
import { DISCARDED_DAYS, describeLeftover, restoreCommand } from '../../model/work.ts';
import { revealLine } from '../../terminal/clean.ts';
import { defineGroup, printing } from '../core/command.ts';
import { chosenHost, directoryThere, withSupervisor } from '../core/machine.ts';
import type { Printout } from '../core/output.ts';
import { table } from '../core/table.ts';

const NONE = 'There is no worktree without a session.';

export function addWorktrees(program: Command): void {
  const add = defineGroup(
    program,
    'worktrees',
    'the worktrees that no session has, and discarded work',
    'ls',
  );
  add('ls', 'list them, and say what keeps each').action(printing(list));
  add('prune', 'remove those whose work is all merged; it loses nothing').action(printing(prune));
  add(
    'discard <worktree>',
    `remove one whatever it holds; it can be restored for ${DISCARDED_DAYS} days`,
    'discard ~/.local/share/reeve/worktrees/shop/fix-login',
  ).action(printing(discard));
  add('restore <discarded>', 'bring discarded work back, as it was', 'restore fix-login').action(
    printing(restore),
  );
}

function list(): Promise<Printout> {
  return withSupervisor(async (source) => {
    const json = await source.call('worktree/list', {});
    const unused = json.worktrees.map(({ path, branch, keptBecause }) => [
      path,
      branch,
      keptBecause ?? 'nothing: `reeve worktrees prune` removes it',
    ]);
    const discarded = json.discarded.map((work) => [
      work.path,
      formatMoment(work.expiresAt),
      restoreCommand(work, chosenHost()),
    ]);
    const forChecks = (json.checkTrees ?? []).map(({ path, target, usedAt }) => [
      path,
      target,
      formatMoment(usedAt),
    ]);
    const parts = [
      unused.length > 0 ? table([['WORKTREE', 'BRANCH', 'WHAT KEEPS IT'], ...unused]) : NONE,
      ...(discarded.length > 0 ? [table([['DISCARDED', 'KEPT UNTIL', 'TO GET IT BACK'], ...discarded])] : []),
      ...(forChecks.length > 0 ? [table([['TREE FOR CHECKS', 'TARGET', 'LAST USED'], ...forChecks])] : []),
    ];
    return { json, text: parts.join('\n\n') };
  });
}

function prune(): Promise<Printout> {
  return withSupervisor(async (source) => {
    const json = await source.call('worktree/prune', {});
    const lines = json.map(({ path, branch, keptBecause }) =>
      revealLine(keptBecause ? `Kept ${path}: ${keptBecause}.` : `Removed ${path} and its branch ${branch}.`),
    );
    return { json, text: lines.join('\n') || NONE };
  });
}

function discard(path: string): Promise<Printout> {
  return withSupervisor(async (source) => {
    const discarded = await source.call('worktree/discard', { path: directoryThere(path) });
    const outcome = describeLeftover({ ...discarded, keptBecause: null, discarded }, chosenHost());
    return { json: discarded, text: revealLine(`Removed ${discarded.path}. ${outcome}`) };
  });
}

function restore(name: string): Promise<Printout> {
  return withSupervisor(async (source) => {
    const json = await source.call('worktree/restore', { name });
    const text = json.hasFiles
      ? `It is back in ${json.path}, on ${json.branch}. \`reeve new --cwd\` starts a session there.`
      : `The branch ${json.branch} is back in ${json.source}. Its worktree had been deleted before.`;
    return { json, text: revealLine(text) };
  });
}
