/** Makes a new worktree fit to work in, as the person's config says. Its progress is an item in the transcript. */

import type { ItemContent } from '../../model/item.ts';
import { LACKS_NOTICE, type Worktree } from '../../model/work.ts';
import type { Launch } from '../../system/processes.ts';
import type { Job } from '../runtime/job.ts';
import { runCommand, shellLaunch } from '../runtime/run-command.ts';
import { open } from '../step/advance.ts';
import { withParentsWork } from './from-parent.ts';
import { describeLacks } from './lacks.ts';
import { assignPorts } from './ports.ts';
import { prepareTree } from './prepare-tree.ts';

/** Of the set-up command's process. */
export function setupKey(session: string): string {
  return `setup-${session}`;
}

export async function setUp(job: Job, { path, source, port }: Worktree): Promise<void> {
  const { live, signal } = job;
  if (port === undefined) await assignPorts(live, path);
  await withParentsWork(job, () =>
    live.services.runGit(prepareTree, live.services, {
      path,
      source,
      environment: live.environment(),
      signal,
      run: (command, environment, limitMs) =>
        runShown(job, command, shellLaunch(command, path, environment), limitMs),
    }),
  );
  const configured = live.services.catalog.worktreesOf(source, live.environment());
  // It is only advice, and no reason to hold the session up.
  const lacks = await describeLacks(live.checkout().at(source), path, configured).catch(() => null);
  job.apply((step) => {
    if (lacks) step.notice('info', lacks, LACKS_NOTICE);
    const { worktree } = step.session;
    step.update({ worktree: worktree && { ...worktree, setup: 'done' }, activity: '' });
    open(step);
  });
}

async function runShown(
  { live, signal }: Job,
  command: string,
  launch: Launch,
  limitMs: number,
): Promise<number | null> {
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

  const exitCode = await runCommand(
    {
      key: setupKey(id),
      launch,
      limitMs,
      signal,
      onOutput: (text) => services.transcripts.append(id, item.id, text),
    },
    services,
  );
  const status = signal.aborted ? 'interrupted' : exitCode === 0 ? 'done' : 'failed';
  show({ ...item, status, exitCode, durationMs: services.clock.now() - startedAt });
  return exitCode;
}
