/** What guards agents' settings in subfolders: mounts where a session works, and elsewhere a warning. */

import { join } from 'node:path';
import type { Checkout } from '../../git/git.ts';
import { knownAmong, tipsOf } from '../../git/known-files.ts';
import { repositoryOf } from '../../git/layout.ts';
import { busyWith } from '../../model/busy.ts';
import { shortPath } from '../../model/format.ts';
import type { Session } from '../../model/session.ts';
import { appearedSince, findNestedSettings } from '../../sandbox/nested-settings.ts';
import { writeSessionFolders } from '../../sandbox/session-folders.ts';
import { stackOf } from '../../system/log.ts';
import { Queues } from '../../system/queues.ts';
import { below, realPaths } from '../../system/real-path.ts';
import { defineJob, type Job } from '../runtime/job.ts';
import type { Services } from '../runtime/live-session.ts';
import { confinedDirectories, hasBoundary, mayRunCommands } from './confined-work.ts';

const MOST_NAMED = 10;
/** A job that starts later than this was taken over in mid-turn, and the turn's own commits are on the branches by then. */
const FRESH_MS = 1000;

/** One search at a time in each repository, so that many sessions cannot swamp the machine. No restart waits for these. */
const searches = new Queues();
/** For each supervisor, by session. */
const openFolders = new WeakMap<Services, Map<string, string>>();

export const sessionFolders = defineJob(
  'session-folders',
  ({ session }) => isOpen(session) && { key: session.cwd, start: listWhileOpen },
);

/** Each turn is a stretch of its own, and so is what goes on between turns. */
export const newSettings = defineJob('new-settings', ({ session }) => {
  if (!hasBoundary(session) || !mayRunCommands(session)) return false;
  return { key: session.turn?.startedAt, start: searchAround };
});

function isOpen(session: Session): boolean {
  return session.link === 'open' || busyWith({ session }, 'opening') !== undefined;
}

function listWhileOpen({ live: { record, services }, signal }: Job): void {
  const { id, cwd } = record.session;
  const open = openFolders.get(services) ?? new Map<string, string>();
  function write(): void {
    try {
      writeSessionFolders(services.agentFiles, [...open.values()]);
    } catch (error) {
      services.log(`Listing the sessions' folders failed: ${stackOf(error)}`);
    }
  }
  openFolders.set(services, open.set(id, cwd));
  write();
  signal.addEventListener('abort', () => {
    open.delete(id);
    // An agent may go on under the next supervisor.
    if (services.phase() !== 'ending') write();
  });
}

function searchAround({ live, signal }: Job): void {
  const { session } = live.record;
  const { clock, phase, log } = live.services;
  const since = session.turn?.startedAt ?? clock.now();
  for (const root of realPaths(confinedDirectories(session))) {
    const search = () => searches.run(repositoryOf(root), () => findNestedSettings(root));
    const before = search();
    const checkout = live.checkout().at(root);
    const tips = clock.now() - since < FRESH_MS ? tipsOf(checkout) : null;
    const tell = async () => {
      const after = await search();
      const changed = appearedSince(since, await before, after);
      const known = await checkedOut(checkout, await tips, changed);
      const appeared = changed
        .filter((path) => !known.includes(path))
        .map((path) => shortPath(path, session));
      if (appeared.length > 0) live.applyInTurn((step) => step.notice('warning', describeAppeared(appeared)));
      if (after.isComplete) return;
      const text = `${root} is too large to search for agent settings that a command has put in a subfolder. Look before you start an agent in one.`;
      live.applyInTurn((step) => step.notice('warning', text, `warning:unsearched:${root}`));
    };
    signal.addEventListener('abort', () => {
      if (phase() !== 'ending') tell().catch((error) => log(stackOf(error)));
    });
  }
}

/** A switch of branches, a stash or a rebase writes files anew that the repository has had all along. */
async function checkedOut(checkout: Checkout, tips: string | null, paths: string[]): Promise<string[]> {
  if (!tips || paths.length === 0) return [];
  const names = paths.map((path) => below(path, checkout.path));
  const known = await knownAmong(checkout, tips, names).catch(() => []);
  return known.map((name) => join(checkout.path, name));
}

function describeAppeared(paths: string[]): string {
  const rest = paths.length > MOST_NAMED ? ` and ${paths.length - MOST_NAMED} more` : '';
  return `Settings appeared while it worked: ${paths.slice(0, MOST_NAMED).join(', ')}${rest}. An agent or git started there would load them, outside the sandbox, so read them first.`;
}
