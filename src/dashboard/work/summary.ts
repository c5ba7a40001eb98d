/** What a session's row and heading say about its work, and about where it runs. */

import { describeFew } from '../../model/format.ts';
import { hostOf } from '../../model/host.ts';
import { Overlaps } from '../../model/overlaps.ts';
import type { Session } from '../../model/session.ts';
import { cleanLine, revealLine } from '../../terminal/clean.ts';
import { type Line, type Span, span } from '../../terminal/styled.ts';
import { lineWidth, truncate } from '../../terminal/wrap.ts';
import { withAdvice } from '../core/lookup.ts';
import { oncePer } from '../core/memo.ts';
import { perScene, recordOf, recordsOf, type Scene } from '../core/scene.ts';
import { unarchivedRecords } from '../machines/machines.ts';
import { theme } from '../widgets/theme.ts';
import { pullRequestLines } from './pull-request-words.ts';

export const OVERLAP_MARK = span('⚠', theme.attention);
const LEAST_BRANCH_WIDTH = 16;

let last: { sessions: Session[]; overlaps: Overlaps } | null = null;

/** Worked out again only when some session's work has changed. */
export const overlapsIn = perScene((scene): Overlaps => {
  const sessions = unarchivedRecords(scene).map(({ session }) => session);
  const isSame = ({ id, work }: Session, index: number) =>
    id === sessions[index]?.id && work === sessions[index].work;
  if (last?.sessions.length !== sessions.length || !last.sessions.every(isSame))
    last = { sessions, overlaps: new Overlaps(sessions) };
  return last.overlaps;
});

const overlapsBySession = oncePer((overlaps: Overlaps) =>
  oncePer((session: Session) => overlaps.of(session)),
);

/** Both sides always, since `+2` alone counts requests in a row. */
export function workCounts({ work }: Session): Span[] {
  if (!work || work.files.length === 0) return [];
  const short = (count: number) => (count < 10_000 ? count : `${Math.floor(count / 1000)}k`);
  return [span(`+${short(work.added)}`, theme.good), span(`−${short(work.removed)}`, theme.bad)];
}

/** One row each, the most pressing first. */
export function workLines(scene: Scene, session: Session, width: number): Line[] {
  const { elsewhere, worktree, pullRequest, pullRequests = [] } = session;
  const lines: Line[] = [];
  if (elsewhere) {
    const fact = `Owned elsewhere: ${cleanLine(elsewhere.where)}`;
    const hasPane = elsewhere.how === 'hooks' && elsewhere.pane && hostOf(session.id) === null;
    lines.push([
      span(hasPane ? withAdvice(scene, fact, 'session.jump', 'goes there') : fact, theme.attention),
    ]);
  }
  if (pullRequest) lines.push(...pullRequestLines(pullRequest, width));
  const counts = workCounts(session).flatMap((count) => [count, span(' ')]);
  if (worktree?.removed) lines.push([...counts, span('its worktree is removed', theme.quiet)]);
  else if (worktree) {
    // The branch is named after the session, so it is cut before the target is.
    const target = span(worktree.target ? ` → ${revealLine(worktree.target)}` : '', theme.quiet);
    const branch = span(`branch ${revealLine(worktree.branch)}`, theme.quiet);
    const room = Math.max(LEAST_BRANCH_WIDTH, width - lineWidth([...counts, target]));
    lines.push([...counts, ...truncate([branch], room), target]);
  } else if (counts.length > 0) lines.push([...counts, span('changed', theme.quiet)]);

  const overlaps = overlapsBySession(overlapsIn(scene))(session);
  for (const { session: other, files } of overlaps.slice(0, 2)) {
    const name = cleanLine(recordOf(scene, other)?.session.name ?? '');
    lines.push([
      OVERLAP_MARK,
      span(` ${name} also changed ${revealLine(describeFew(files))}`, theme.attention),
    ]);
  }
  if (overlaps.length > 2) {
    const others = new Set(overlaps.slice(2).map(({ session: other }) => other));
    const names = recordsOf(scene).flatMap(({ session: { id, name } }) => (others.has(id) ? name : []));
    lines.push([
      OVERLAP_MARK,
      span(` It also overlaps with ${cleanLine(describeFew(names))}`, theme.attention),
    ]);
  }
  const links = [...new Set([...pullRequests, ...(pullRequest ? [pullRequest.url] : [])])];
  return [...lines, ...links.slice(-2).map((link) => [span(revealLine(link), theme.code)])];
}
