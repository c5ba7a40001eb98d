/** Whether the files are still those on which a goal was verified. */
import { existsSync } from 'node:fs';
import { digestContent } from '../../git/content-digest.ts';
import { whyUnverified } from '../../model/goal.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { tellGoal } from './policy/reducers.ts';

/** All of a worktree lands, so all of it counts. Elsewhere only the session's directory does. */
export function contentOf(live: LiveSession): Promise<string> {
  const { worktree, cwd } = live.record.session;
  return digestContent(live.checkout().at(worktree?.path ?? cwd));
}

/** Null where the files are gone, as after a landing. That says nothing against the goal. */
export async function presentContent(live: LiveSession): Promise<string | null> {
  const { worktree, cwd } = live.record.session;
  return existsSync(worktree?.path ?? cwd) ? contentOf(live) : null;
}

/** Makes a verified goal stale, or fresh again, by the files as they are now: no event tells of the person's editor. */
export async function refreshGoal(live: LiveSession): Promise<void> {
  const { goal } = live.record.session;
  if (goal?.state !== 'verified' || !goal.passedOn) return;
  const content = await presentContent(live);
  const present = live.record.session.goal;
  const isNews = content !== null && (content !== goal.passedOn) !== Boolean(present?.stale);
  if (isNews && present?.id === goal.id) live.apply((step) => tellGoal(step, { type: 'compared', content }));
}

/** `whyUnverified`, after a look at the files. */
export async function whyUnverifiedNow(live: LiveSession): Promise<string | null> {
  await refreshGoal(live);
  return whyUnverified(live.record.session);
}
