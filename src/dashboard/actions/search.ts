import { queryOf, withReading } from '../pane/reading.ts';
import { stepMatch } from '../pane/search.ts';
import { PANE } from '../view.ts';
import type { Action, Run } from './action.ts';

export const endSearch: Run = (scene) => ({
  focus: PANE,
  ...withReading(scene, { search: null, sought: null }),
});

export const SEARCH: Action[] = [
  {
    id: 'search.accept',
    keys: ['enter'],
    title: 'Read from this match, keeping the search',
    hint: 'keep',
    run: (scene, key) => (queryOf(scene) === '' ? endSearch(scene, key) : { focus: PANE }),
  },
  {
    id: 'search.older',
    keys: ['up', 'ctrl+p'],
    title: 'To the match above',
    hint: 'older',
    isAvailable: () => true,
    run: (scene) => stepMatch(scene, -1),
  },
  {
    id: 'search.newer',
    keys: ['down', 'ctrl+n'],
    title: 'To the match below',
    hint: 'newer',
    isAvailable: () => true,
    run: (scene) => stepMatch(scene, 1),
  },
  { id: 'search.cancel', keys: ['escape'], title: 'End the search', hint: 'back', run: endSearch },
];
