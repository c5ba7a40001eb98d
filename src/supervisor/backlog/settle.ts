/** Refuses at loading what could never start, and settles what a task leaves unsaid. */

import { layoutOf } from '../../git/layout.ts';
import type { TaskDraft } from '../../model/backlog.ts';
import { describeError, Problem, refuse } from '../../model/problem.ts';
import type { Environment } from '../../system/environment.ts';
import { installationOf } from '../profiles/catalog.ts';
import { checkEnforceable, refuseSandboxWithFullAccess } from '../profiles/enforceable.ts';
import { pinSettings } from '../profiles/settings-pins.ts';
import { checkRounds } from '../review/handlers.ts';
import { checkLimits } from '../runs/limits.ts';
import { resolveDirectory } from '../runtime/directories.ts';
import type { GivenServices } from '../runtime/live-session.ts';
import { baseFor } from './git-steps.ts';
import { nameOf } from './holds.ts';

export async function settle(
  drafts: TaskDraft[],
  { catalog, runGit }: Pick<GivenServices, 'catalog' | 'runGit'>,
  client: Environment,
): Promise<TaskDraft[]> {
  // A thousand tasks mostly ask the same of the disk.
  const choose = once((name: string | undefined) => catalog.choose(name, client));
  const resolve = once((cwd: string) => resolveDirectory(cwd, client));
  const isInGit = once((cwd: string) => Boolean(layoutOf(cwd)));
  const baseIn = once((cwd: string, base: string | undefined) => baseFor(runGit, cwd, base, client));
  const pinsOf = once((name: string | undefined, cwd: string) =>
    pinSettings(choose(name), cwd, installationOf(choose(name), client).environment),
  );

  const settled: TaskDraft[] = [];
  for (const [index, draft] of drafts.entries()) {
    const { run, land, review } = draft;
    const at = (key: string) => [`tasks.${index}`, key].filter(Boolean).join('.');
    if (run.turns.length === 0 && !run.goal)
      refuse(at(''), 'there is nothing to do. Give a prompt, turns or a goal.');
    const cwd = await blame(at('cwd'), () => resolve(run.cwd));
    const choice = await blame(at('agent'), () => choose(run.agent));
    if (review)
      await blame(at('review'), () => {
        choose(review.agent);
        checkRounds(review);
      });
    const approvals = run.settings.approvals ?? choice.defaults.approvals ?? 'granted';
    const settings = { ...run.settings, approvals };
    await blame(at(''), () => {
      checkLimits(run);
      refuseSandboxWithFullAccess(settings, choice.defaults);
      checkEnforceable(choice, { ...settings, plan: run.turns.some(({ plan }) => plan) });
    });

    const worktree = run.worktree ?? (run.base !== undefined || isInGit(cwd));
    if (!worktree && land !== 'none')
      refuse(
        at('land'),
        'only a worktree of a git repository can land. Give it one, or leave the landing out.',
      );
    const base = worktree
      ? await blame(at(run.base ? 'base' : 'cwd'), () => baseIn(cwd, run.base))
      : run.base;
    await blame(at('browser'), () => catalog.checkBrowser(settings.browser));
    const pins = run.pinSettings && {
      settingsPins: await blame(at('pin_settings'), () => pinsOf(run.agent, cwd)),
    };
    settled.push({
      ...draft,
      run: { ...run, ...pins, agent: nameOf(choice), cwd, settings, worktree, base },
    });
  }
  return settled;
}

async function blame<T>(place: string, find: () => T | Promise<T>): Promise<T> {
  try {
    return await find();
  } catch (error) {
    throw new Problem('usage', `${place}: ${describeError(error)}`);
  }
}

export function once<A extends unknown[], R>(find: (...args: A) => R): (...args: A) => R {
  const found = new Map<string, { value: R }>();
  return (...args) => {
    const entry = found.get(JSON.stringify(args)) ?? { value: find(...args) };
    found.set(JSON.stringify(args), entry);
    return entry.value;
  };
}
