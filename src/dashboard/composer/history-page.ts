/** Searches the earlier messages, as Ctrl+R does in a shell. What it finds goes into the draft, unsent. */

import { searchTerms } from '../../model/search.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { createEditor, type Editor, editorText } from '../../terminal/editor/editor.ts';
import { walk } from '../../terminal/editor/history.ts';
import { plainText, span } from '../../terminal/styled.ts';
import { truncate } from '../../terminal/wrap.ts';
import { type ActionGroup, type ActionResult, backKey, type Handler, withFocus } from '../core/action.ts';
import { inside } from '../core/layout.ts';
import type { Page } from '../core/page.ts';
import { perScene, type Scene } from '../core/scene.ts';
import { type Focus, sessionOf, type View } from '../core/view.ts';
import { dockTitle } from '../widgets/editor-rows.ts';
import { draftOf } from '../writing/drafts.ts';
import { withRecalled } from '../writing/recall.ts';

declare module '../core/view.ts' {
  interface PageStates {
    /** `session` is that of the page which it came `from`, so that it closes with that. */
    history: { session?: string; draft: string; from: Focus; editor: Editor; index: number };
  }
  interface ActionIds {
    history: 'accept' | 'older' | 'newer' | 'cancel';
  }
}

const NO_MATCH = 'No earlier message holds that.';

/** `draft` is the key of the one that gets the text. */
export function searchHistory({ focus: from, history }: View, draft: string): ActionResult {
  if (history.texts.length === 0) return 'You have sent no message yet.';
  return {
    focus: { type: 'history', session: sessionOf(from), draft, from, editor: createEditor(), index: 0 },
  };
}

const termsOf = perScene(({ view: { focus } }) =>
  focus.type === 'history' ? searchTerms(editorText(focus.editor)) : [],
);

/** Newest first. */
const matchesOf = perScene((scene) =>
  scene.view.history.texts
    .toReversed()
    .map((text, index) => ({ text, depth: index + 1 }))
    .filter(({ text }) => termsOf(scene).every((term) => text.toLowerCase().includes(term))),
);

/** One row, which starts late enough to show the match. */
function excerpt(scene: Scene, text: string): string {
  const width = Math.max(1, inside(scene.size.columns) - 4);
  const at = text.toLowerCase().indexOf(termsOf(scene)[0] ?? '');
  const part = at > width / 2 ? `…${text.slice(at, at + 2 * width)}` : text.slice(0, 2 * width);
  return plainText(truncate([span(cleanLine(part.replace(/\s+/g, ' ')))], width));
}

function move(step: -1 | 1): Handler {
  return withFocus('history', (scene, focus) => {
    const { length } = matchesOf(scene);
    if (length === 0) return NO_MATCH;
    return { focus: { ...focus, index: (focus.index + step + length) % length } };
  });
}

const accept = withFocus('history', (scene, { draft, from, index }) => {
  const { view } = scene;
  const match = matchesOf(scene)[index];
  const recalled = match && walk(view.history, draftOf(view, draft), match.depth);
  if (!recalled) return NO_MATCH;
  return { ...withRecalled(view, draft, recalled), focus: from };
});

const HISTORY: ActionGroup = {
  title: 'Search of earlier messages',
  actions: [
    {
      id: 'history.accept',
      keys: ['enter', 'tab'],
      title: 'Put it into the draft',
      hint: 'use',
      run: accept,
    },
    {
      id: 'history.older',
      keys: ['ctrl+r', 'down', 'ctrl+n'],
      title: 'To an older match',
      hint: 'older',
      run: move(1),
    },
    { id: 'history.newer', keys: ['up', 'ctrl+p'], title: 'To a newer match', run: move(-1) },
    backKey(
      'history.cancel',
      'Back to the draft',
      withFocus('history', (_, { from }) => ({ focus: from })),
    ),
  ],
};

export const historyPage: Page<'history'> = {
  keymaps: [{ groups: [HISTORY], takesText: true }],
  over: (_, { from }) => from,
  beside: () => 'transcript',
  field: (_, focus) => ({
    editor: focus.editor,
    set: (editor) => ({ focus: { ...focus, editor, index: 0 } }),
  }),
  fieldTitle: (scene) =>
    dockTitle('Search your messages', { remark: matchesOf(scene).length > 0 ? '' : '· no match' }),
  menu(scene, { index }) {
    const entries = matchesOf(scene).map(({ text }) => ({ label: excerpt(scene, text) }));
    return entries.length > 0 ? { title: 'Newest first', entries, index } : null;
  },
  wayOut: 'history.cancel',
};
