import { selectedRecord } from '../scene.ts';
import { diffFocus } from '../work/diff-view.ts';
import { type Action, withSession } from './action.ts';
import { openLanding } from './landing.ts';

export const WORK_KEYS: Action[] = [
  {
    id: 'diff.open',
    keys: ['d'],
    title: 'Diff: read its work, and comment on it',
    hint: (scene) => (selectedRecord(scene)?.session.work?.files.length ? 'diff' : null),
    caution: 'last',
    palette: true,
    run: withSession((_, { session }) => ({ focus: diffFocus(session.id) })),
  },
  {
    id: 'session.merge',
    keys: ['M'],
    title: 'Merge its worktree…',
    caution: 'last',
    palette: true,
    run: openLanding('merge'),
  },
  { id: 'session.commit', keys: [], title: 'Commit its work…', palette: true, run: openLanding('commit') },
];
