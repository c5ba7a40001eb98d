/** Hides the sandbox's placeholders from the person's own git for as long as a session's commands may run. */
import { join } from 'node:path';
import { isPlaceholderFile } from '../../git/placeholders.ts';
import { describeFew } from '../../model/format.ts';
import type { Session } from '../../model/session.ts';
import { boundaryOf } from '../../sandbox/boundary.ts';
import { HiddenPlaceholders } from '../../sandbox/hidden-placeholders.ts';
import { placeholdersOf } from '../../sandbox/placeholders.ts';
import { readSessionFolders } from '../../sandbox/session-folders.ts';
import { every } from '../../system/clock.ts';
import { defineJob, type Job } from '../runtime/job.ts';
import { confinedDirectories, hasBoundary, mayRunCommands } from './confined-work.ts';

const REFRESH_MS = 1000;

export const hiddenPlaceholders = defineJob(
  'hidden-placeholders',
  ({ session }) => hasPlaceholders(session) && { start: hideWhileDue },
);

function hasPlaceholders(session: Session): boolean {
  return process.platform === 'linux' && Boolean(session.mode?.sandboxed) && mayRunCommands(session);
}

function hideWhileDue(job: Job): void {
  const { live } = job;
  const { agentFiles, clock, phase } = live.services;
  const hidden = new HiddenPlaceholders(agentFiles, live.record.session.id);
  const looked = new Set<string>();
  let terms = '';

  /** Those of the boundary. An agent that has others of its own adds them. */
  function hide(): void {
    const { session } = live.record;
    if (!session.mode || !hasBoundary(session)) return;
    const directories = confinedDirectories(session);
    const current = JSON.stringify([directories, readSessionFolders(agentFiles), session.turn?.id]);
    if (current === terms) return;
    terms = current;
    const { entries } = placeholdersOf(boundaryOf(session.cwd, session.mode, live.environment()));
    const files = entries.filter((entry) => !entry.endsWith('/'));
    hidden.add(directories, files);
  }

  const cancel = every(clock, REFRESH_MS, () => {
    hide();
    hidden.refresh();
    for (const { root, names } of hidden.leftOut()) {
      const present = names.filter(
        (name) => !looked.has(join(root, name)) && isPlaceholderFile(join(root, name)),
      );
      for (const name of present) looked.add(join(root, name));
      if (present.length > 0) void tellOfListed(job, root, present);
    }
  });
  job.hear(({ type }) => type === 'turn-started' && hide());
  job.signal.addEventListener('abort', () => {
    cancel();
    // Its commands go on under the next supervisor.
    if (phase() !== 'ending' || !hasPlaceholders(live.record.session)) hidden.clear();
  });
  hide();
}

async function tellOfListed(job: Job, root: string, names: string[]): Promise<void> {
  const args = ['--literal-pathspecs', 'ls-files', '--others', '--exclude-standard', '-z', '--', ...names];
  const output = await job.live
    .checkout()
    .at(root)
    .find(...args);
  const listed = output?.split('\0').filter(Boolean) ?? [];
  if (listed.length === 0) return;
  const text = `While it works, your own git lists the sandbox's empty ${describeFew(listed)} in ${root}. Do not add that. Reeve cannot hide a name that a real file has in another working tree, nor any if .git/info/exclude is a link or read-only.`;
  job.apply((step) => step.notice('info', text, `warning:placeholders:${listed.join()}`));
}
