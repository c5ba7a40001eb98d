/** Makes a new worktree fit to work in, as the person's config says. Its progress is an item in the transcript. */

import { LACKS_NOTICE, type Worktree } from '../../model/work.ts';
import type { Job } from '../runtime/job.ts';
import { shellLaunch } from '../runtime/run-command.ts';
import { runShown } from '../runtime/run-shown.ts';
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
      async run(command, environment, limitMs) {
        live.applyInTurn((step) => step.update({ activity: `Setting up: $ ${command}` }));
        const key = setupKey(live.record.session.id);
        const launch = shellLaunch(command, path, environment);
        return (await runShown(job, { purpose: 'setup', key, command, launch, limitMs })).exitCode;
      },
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
