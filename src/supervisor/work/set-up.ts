/** Makes a new worktree fit to work in, as the person's config says. Its progress is an item in the transcript. */

import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import type { ItemContent } from '../../model/item.ts';
import { describeError } from '../../model/problem.ts';
import type { Worktree } from '../../model/work.ts';
import type { Job } from '../runtime/job.ts';
import { runCommand, shellLaunch } from '../runtime/run-command.ts';
import { open } from '../step/advance.ts';

/** Of the set-up command's process. */
export function setupKey(session: string): string {
  return `setup-${session}`;
}

export async function setUp(job: Job, worktree: Worktree): Promise<void> {
  const { live } = job;
  const { copy, setup, limitMs } = live.services.catalog.worktreesOf(worktree.source, live.environment());
  await copyFiles(worktree, copy);
  if (setup) await runSetup(job, setup, worktree, limitMs);
  job.apply((step) => {
    step.update({ worktree: { ...worktree, setup: 'done' }, activity: '' });
    open(step);
  });
}

/** A file that the source lacks is passed over, as one list serves many repositories. */
async function copyFiles({ source, path }: Worktree, names: string[]): Promise<void> {
  for (const name of names) {
    try {
      await cp(join(source, name), join(path, name), {
        recursive: true,
        force: false,
        verbatimSymlinks: true,
      });
    } catch (error) {
      if (error instanceof Error && 'code' in error && error.code === 'ENOENT') continue;
      throw new Error(`${name} could not be copied to the worktree (${describeError(error)}).`);
    }
  }
}

async function runSetup(
  { live, signal }: Job,
  command: string,
  worktree: Worktree,
  limitMs: number,
): Promise<void> {
  const { services } = live;
  const { id } = live.record.session;
  const startedAt = services.clock.now();
  const item = {
    kind: 'command',
    id: `setup:${services.newId()}`,
    subagent: null,
    text: command,
    output: '',
  } as const;
  const show = (content: ItemContent) => live.applyInTurn((step) => step.items.push(content));
  show({ ...item, status: 'running', exitCode: null, durationMs: null });
  live.applyInTurn((step) => step.update({ activity: `Setting up: $ ${command}` }));

  const environment = { ...live.environment(), REEVE_SOURCE: worktree.source };
  const exitCode = await runCommand(
    {
      key: setupKey(id),
      launch: shellLaunch(command, worktree.path, environment),
      limitMs,
      signal,
      onOutput: (text) => services.transcripts.append(id, item.id, text),
    },
    services,
  );
  const status = signal.aborted ? 'interrupted' : exitCode === 0 ? 'done' : 'failed';
  show({ ...item, status, exitCode, durationMs: services.clock.now() - startedAt });
  if (exitCode !== 0)
    throw new Error(
      `The worktree's set-up command ${exitCode === null ? 'ran out of time' : `failed with exit code ${exitCode}`}.`,
    );
}
