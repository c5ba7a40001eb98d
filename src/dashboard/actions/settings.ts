/** A session's mode and its reviews. They are the same for every agent, or say what this one lacks. */
import { whyNotOwned } from '../../model/elsewhere.ts';
import type { Session } from '../../model/session.ts';
import { openPalette } from '../palette/palette.ts';
import type { TopicName } from '../palette/topics.ts';
import { review, reviewObstacle } from '../session/review.ts';
import { changeSettings, upcoming } from '../session/settings.ts';
import { type Action, type Run, whenConnected, whenOwned, withSession } from './action.ts';

export const togglePlan: Run = whenConnected(
  withSession((_, { session }) =>
    session.capabilities.plan
      ? (whyNotOwned(session) ?? { effect: changeSettings(session, { plan: !upcoming(session, 'plan') }) })
      : 'This agent has no plan mode. The nearest is read-only access.',
  ),
);

function topic(
  id: string,
  name: TopicName,
  title: string,
  obstacle?: (session: Session) => string | null,
): Action {
  return {
    id,
    keys: [],
    title,
    palette: true,
    run: whenConnected(
      withSession(
        (_, { session }) =>
          whyNotOwned(session) ??
          obstacle?.(session) ??
          openPalette({ name, session: session.id, agents: { status: 'unknown' } }),
      ),
    ),
  };
}

export const SETTING_KEYS: Action[] = [
  {
    id: 'session.plan',
    keys: ['shift+tab'],
    title: 'Plan mode on or off',
    caution: 'alone',
    palette: true,
    run: togglePlan,
  },
  {
    id: 'session.review',
    keys: ['r'],
    title: 'Review the uncommitted changes',
    caution: 'alone',
    palette: true,
    run: whenConnected(whenOwned(withSession((_, record) => review(record, { type: 'uncommitted' })))),
  },
  topic('session.review-branch', 'branch', 'Review against a branch…', reviewObstacle),
  topic('session.review-commit', 'commit', 'Review a commit…', reviewObstacle),
  topic('session.model', 'model', 'Model…'),
  topic('session.effort', 'effort', 'Effort…'),
  topic('session.access', 'access', 'Access…'),
  topic('session.approvals', 'approvals', 'Approvals…'),
  topic('session.network', 'network', 'Network…'),
];
