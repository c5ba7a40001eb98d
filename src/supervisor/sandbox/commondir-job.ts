/** Ends the work of a session whose command may have put a `commondir` in the main checkout, and tells the person. */
import { dirname, join } from 'node:path';
import type { Agent } from '../../agents/contract.ts';
import { gitDirectoriesOf } from '../../git/layout.ts';
import { busyWith } from '../../model/busy.ts';
import { checkCommondir, type Planted, watchCommondir } from '../../sandbox/commondir-watch.ts';
import { every } from '../../system/clock.ts';
import { pauseGoal } from '../goals/policy/reducers.ts';
import { defineJob, type Job } from '../runtime/job.ts';
import type { Step } from '../step/step.ts';
import { fail } from '../step/turn-end.ts';
import { interrupt } from '../step/turns.ts';
import { confinedDirectories, isChecking, mayRunCommands } from './confined-work.ts';

const CHECK_MS = 1000;
/** A command is gone a moment after the record says so. */
const LINGER_MS = 3000;

export const commondirWatch = defineJob('commondir-watch', ({ session }) => {
  const directories = confinedDirectories(session);
  if (process.platform !== 'linux' || directories.length === 0 || !mayRunCommands(session)) return false;
  return { key: directories.join(), start: (job) => watchWhileDue(job, directories) };
});

function watchWhileDue(job: Job, directories: string[]): void {
  const { live, signal } = job;
  const { clock, catalog, phase } = live.services;
  const folders = exposedFolders(directories, catalog.choiceOf(live.record.session).agent);
  if (folders.length === 0) return;
  const commands = new Set<string>();
  const isRunningCommand = () =>
    commands.size > 0 || isChecking(live.record.session) || busyWith(live.record, 'background') !== undefined;
  let last: { at: number; planted: Planted } | undefined;

  function onPlanted(planted: Planted): void {
    // A command in a loop puts it back many times before it has ended.
    if (last && clock.now() - last.at < CHECK_MS) return;
    last = { at: clock.now(), planted };
    live.applyInTurn((step) => endWork(step, planted));
    if (!mayRunCommands(live.record.session)) live.applyInTurn((step) => failFor(step, planted));
  }

  const check = () => folders.forEach(checkCommondir);
  const cancels = [
    ...folders.map((folder) => watchCommondir(folder, { isRunningCommand, onPlanted })),
    every(clock, CHECK_MS, check),
  ];
  function stop(): void {
    check();
    for (const cancel of cancels) cancel();
  }
  job.hear((event) => {
    if (event.type !== 'item' || event.item.kind !== 'command') return;
    if (event.item.status === 'running') commands.add(event.item.id);
    else commands.delete(event.item.id);
  });
  signal.addEventListener('abort', () => {
    commands.clear();
    const planted = last?.planted;
    if (planted) live.applyInTurn((step) => failFor(step, planted));
    if (phase() === 'ending') stop();
    else clock.after(LINGER_MS, stop);
  });
  check();
}

function exposedFolders(directories: string[], { exposesCommondir }: Agent): string[] {
  if (!exposesCommondir) return [];
  const folders = directories
    .flatMap((directory) => gitDirectoriesOf(directory) ?? [])
    .flatMap(({ root, own, common }) => {
      // In a main checkout, `common` is wherever a planted file says.
      if (own === join(root, '.git')) return own;
      return own !== common && exposesCommondir === 'from-any-worktree' ? common : [];
    });
  return [...new Set(folders)];
}

function endWork(step: Step, { path, text, isRemoved }: Planted): void {
  const { turn, lastTurn } = step.session;
  const sentences = [
    `A command wrote ${path}, which leads your git to the hooks and config ${text ? `in ${text}` : 'of another folder'}.`,
    isRemoved ? 'Reeve has removed it.' : 'Reeve could not remove it, so delete it now.',
    `If git ran in ${dirname(dirname(path))} just then, even for your editor or prompt, check what those do.`,
  ];
  step.notice('warning', sentences.join(' '), `commondir:${(turn ?? lastTurn)?.id}`);
  interrupt(step);
  pauseGoal(step, `A command wrote ${path}.`);
}

/** Only once its commands have ended, as a session that has failed counts as at rest. */
function failFor(step: Step, { path }: Planted): void {
  const reason = `Reeve ended its commands, as one of them may have written ${path}. Read them before you let it go on.`;
  if (step.session.failure !== reason) fail(step, reason);
}
