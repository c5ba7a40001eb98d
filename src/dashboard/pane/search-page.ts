import { type Editor, editorText } from '../../terminal/editor/editor.ts';
import { type ActionGroup, type Handler, WATCHING } from '../core/action.ts';
import type { Change } from '../core/change.ts';
import { expectProse } from '../core/guard.ts';
import type { Page } from '../core/page.ts';
import { PANE } from '../core/view.ts';
import { dockTitle } from '../widgets/editor-rows.ts';
import { mainPane } from './pane.ts';
import { queryOf, withReading } from './reading.ts';
import { searchStatus, stepMatch } from './search.ts';

declare module '../core/view.ts' {
  interface PageStates {
    search: unknown;
  }
  interface ActionIds {
    search: 'accept' | 'older' | 'newer' | 'cancel';
  }
}

export const endSearch: Handler = (scene) => ({
  focus: PANE,
  ...withReading(mainPane(scene), { search: null, sought: null }),
});

export const SEARCH: ActionGroup = {
  title: 'Search',
  serves: WATCHING,
  actions: [
    {
      id: 'search.accept',
      keys: ['enter'],
      title: 'Read from this match, keeping the search',
      hint: 'keep',
      run: (scene, key) => (queryOf(mainPane(scene)) === '' ? endSearch(scene, key) : { focus: PANE }),
    },
    {
      id: 'search.older',
      keys: ['up', 'ctrl+p'],
      title: 'To the match above',
      hint: 'older',
      isAvailable: () => true,
      run: (scene) => stepMatch(mainPane(scene), -1),
    },
    {
      id: 'search.newer',
      keys: ['down', 'ctrl+n'],
      title: 'To the match below',
      hint: 'newer',
      isAvailable: () => true,
      run: (scene) => stepMatch(mainPane(scene), 1),
    },
    { id: 'search.cancel', keys: ['escape'], title: 'End the search', hint: 'back', run: endSearch },
  ],
};

export const searchPage: Page<'search'> = {
  keymaps: [{ groups: [SEARCH], takesText: true }],
  sync: ({ view, now }) => (view.reading.search ? {} : { focus: PANE, guard: expectProse(view.guard, now) }),
  field({ view: { reading } }) {
    const { search } = reading;
    if (!search) return null;
    const set = (editor: Editor): Change => {
      const sought = editorText(editor) === editorText(search.editor) ? reading.sought : 'nearest';
      return { reading: { ...reading, search: { ...search, editor }, sought } };
    };
    return { editor: search.editor, set };
  },
  fieldTitle: (scene) =>
    dockTitle('Search', { remark: `· ${searchStatus(mainPane(scene)) || 'this transcript'}` }),
  wayOut: 'search.cancel',
};
