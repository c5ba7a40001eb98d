/** A session's mode and its reviews. They are the same for every agent, or say what this one lacks. */

import { whyNotOwned } from '../../model/elsewhere.ts';
import type { Session } from '../../model/session.ts';
import { type Action, type Handler, whenOwned, withSession } from '../core/action.ts';
import type { ActionId } from '../core/view.ts';
import { whenConnected } from '../machines/machines.ts';
import { openTopic } from '../palette/palette-page.ts';
import type { Topic } from '../palette/topics.ts';
import { changeSettings, upcoming } from '../session/settings.ts';
import { BROWSER_RECOVERY } from './browser.ts';
import { REVIEWERS, whyNoRounds } from './reviewers.ts';
import { review, reviewObstacle, TOPICS } from './topics.ts';

export const togglePlan: Handler = whenConnected(
  withSession((_, { session }) =>
    session.capabilities.plan
      ? (whyNotOwned(session) ?? { effect: changeSettings(session, { plan: !upcoming(session, 'plan') }) })
      : 'This agent has no plan mode. The nearest is read-only access.',
  ),
);

function topic(
  id: ActionId,
  subject: Topic,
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
        (_, { session }) => whyNotOwned(session) ?? obstacle?.(session) ?? openTopic(subject, session.id),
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
  topic('session.review-branch', TOPICS.branch, 'Review against a branch…', reviewObstacle),
  topic('session.review-commit', TOPICS.commit, 'Review a commit…', reviewObstacle),
  topic('session.review-rounds', REVIEWERS, 'Review by another agent…', whyNoRounds),
  topic('session.model', TOPICS.model, 'Model…'),
  topic('session.effort', TOPICS.effort, 'Effort…'),
  topic('session.access', TOPICS.access, 'Access…'),
  topic('session.approvals', TOPICS.approvals, 'Approvals…'),
  topic('session.sandbox', TOPICS.sandbox, 'Sandbox…'),
  topic('session.network', TOPICS.network, 'Network…'),
  topic(
    'session.delegate',
    TOPICS.delegate,
    'Delegate: how many children it may have at work…',
    ({ parent }) => (parent ? 'A child has no children of its own.' : null),
  ),
  topic('session.browser', BROWSER_RECOVERY, 'Browser recovery…'),
];
