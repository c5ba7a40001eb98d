import type { Source } from '../../api/source.ts';
import { createEditor } from '../../terminal/editor/editor.ts';
import {
  type Action,
  type ActionGroup,
  type ActionResult,
  type Handler,
  WATCHING,
  withSession,
} from '../core/action.ts';
import { type Effect, notify, perform } from '../core/change.ts';
import { keyOf } from '../core/lookup.ts';
import { type Scene, watchesOne } from '../core/scene.ts';
import type { ActionId } from '../core/view.ts';
import { whenConnected } from '../machines/machines.ts';
import { hintAtInterrupt } from '../session/interrupt-hint.ts';
import { type Entry, isUnfolded, itemsIn } from '../transcript/entries.ts';
import { canUnfold } from '../transcript/item-lines.ts';
import { itemText } from '../transcript/item-text.ts';
import { FOLLOWING } from '../transcript/reading.ts';
import { START } from '../transcript/scroll.ts';
import { changesText } from '../transcript/turn-lines.ts';
import { type MotionVerb, motions } from '../widgets/motions.ts';
import { diffFocus } from '../work/diff-view.ts';
import { mainPane } from './pane.ts';
import { paneLayout } from './pane-layout.ts';
import { pickedItem, pickNext, scrollBy, toggleFold, transcriptWindow, withReading } from './reading.ts';
import { endSearch, stepMatch } from './search-page.ts';

declare module '../core/view.ts' {
  interface ActionIds {
    transcript: MotionVerb | OnItem | 'older-match' | 'newer-match' | 'search' | 'back';
  }
}

type OnItem = 'previous' | 'next' | 'open' | 'page' | 'copy' | 'turn-diff';

export function screenful(scene: Scene): number {
  return Math.max(1, paneLayout(mainPane(scene)).transcriptRows - 1);
}

function scroll(scene: Scene, rows: number): ActionResult {
  return Number.isFinite(rows)
    ? scrollBy(mainPane(scene), rows)
    : withReading(mainPane(scene), { anchor: rows < 0 ? START : null, picked: null, sought: null });
}

function withItem(run: (scene: Scene, item: Entry) => ActionResult): Handler {
  return (scene) => {
    const item = pickedItem(mainPane(scene));
    return item ? run(scene, item) : `Pick an item first, with ${keyOf(scene, 'transcript.previous')}.`;
  };
}

function open(scene: Scene, item: Entry): ActionResult {
  if (item.kind !== 'subagent')
    return canUnfold(item) ? toggleFold(mainPane(scene), item) : 'That is all of this item.';
  return {
    reading: { ...FOLLOWING, subagent: { id: item.id, name: item.text, parent: scene.view.reading } },
  };
}

async function wholeText(source: Source, scene: Scene, entry: Entry): Promise<string> {
  if (entry.kind === 'changes') return changesText(entry.turn);
  const cwd = mainPane(scene).record?.session.cwd;
  const reading = itemsIn(entry).map(({ session, seq }) => source.call('item/read', { session, seq }));
  const texts = (await Promise.all(reading)).map((item) => itemText(item, cwd));
  return texts.filter(Boolean).join('\n\n');
}

function openInPager(scene: Scene, entry: Entry): Effect {
  return perform(async ({ source, terminal, programs }) => {
    const text = await wholeText(source, scene, entry);
    await terminal.lend(() => programs.page(`${text}\n`));
  });
}

function copy(scene: Scene, entry: Entry): Effect {
  return async (ports) => {
    const { isWhole, report } = await ports.copy(await wholeText(ports.source, scene, entry));
    return () => notify(isWhole ? 'done' : 'failed', report);
  };
}

function goToMatch(id: ActionId, keys: string[], direction: -1 | 1): Action {
  return {
    id,
    keys,
    title: `To the match ${direction < 0 ? 'above' : 'below'}`,
    hint: direction < 0 ? 'older' : 'newer',
    caution: 'harmless',
    isAvailable: ({ view }) => view.reading.search !== null,
    run: (scene) =>
      scene.view.reading.search ? stepMatch(mainPane(scene), direction) : 'Nothing is being searched for.',
  };
}

export const TRANSCRIPT: ActionGroup = {
  title: 'Transcript',
  serves: WATCHING,
  actions: [
    goToMatch('transcript.older-match', ['[', 'ctrl+p'], -1),
    goToMatch('transcript.newer-match', [']', 'ctrl+n'], 1),
    {
      id: 'transcript.previous',
      keys: ['k'],
      title: 'Pick the item above',
      hint: ({ view }) => (view.reading.picked === null ? 'pick' : null),
      caution: 'harmless',
      run: (scene) => pickNext(mainPane(scene), -1),
    },
    {
      id: 'transcript.next',
      keys: ['j'],
      title: 'Pick the item below; past the last, follow the end',
      caution: 'harmless',
      run: (scene) => pickNext(mainPane(scene), 1),
    },
    ...motions('transcript', { unit: 'line', screenful, move: scroll, steps: [['down'], ['up']] }),
    {
      id: 'transcript.open',
      keys: ['enter', 'space'],
      title: 'Fold or unfold the item, or read the sub-agent',
      hint(scene) {
        const item = pickedItem(mainPane(scene));
        if (item?.kind === 'subagent') return 'read';
        return item && isUnfolded(item, scene.view.reading) ? 'fold' : 'unfold';
      },
      isAvailable(scene) {
        const item = pickedItem(mainPane(scene));
        return item !== undefined && (item.kind === 'subagent' || canUnfold(item));
      },
      run: withItem(open),
    },
    {
      id: 'transcript.page',
      keys: ['v'],
      title: 'View the whole item in $PAGER',
      hint: 'pager',
      caution: 'last',
      run: whenConnected(withItem((scene, item) => ({ effect: openInPager(scene, item) }))),
    },
    {
      id: 'transcript.copy',
      keys: ['C'],
      title: 'Copy the item to the clipboard',
      hint: 'copy',
      caution: 'last',
      palette: true,
      run: whenConnected(withItem((scene, item) => ({ effect: copy(scene, item) }))),
    },
    {
      id: 'transcript.turn-diff',
      keys: ['d'],
      sameKeysAs: 'diff.open',
      title: "On a turn's changed files: read the diff of that turn",
      hint: 'its diff',
      caution: 'last',
      applies: (scene) => pickedItem(mainPane(scene))?.kind === 'changes',
      run: withSession((scene, { session }) => {
        const picked = pickedItem(mainPane(scene));
        return picked?.kind === 'changes' ? { focus: diffFocus(session.id, picked.turn.number) } : {};
      }),
    },
    {
      id: 'transcript.search',
      keys: ['/'],
      title: 'Search the transcript',
      hint: 'search',
      palette: true,
      run: withSession((scene) => ({
        pane: 'transcript',
        focus: { type: 'search' },
        ...withReading(mainPane(scene), { search: { editor: createEditor(), found: null } }),
      })),
    },
    {
      id: 'transcript.back',
      keys: ['escape', 'left'],
      title: 'End the search; else back to the parent transcript, or to the list',
      hint: 'back',
      run(scene, key) {
        const { subagent, anchor, search } = scene.view.reading;
        if (search) return endSearch(scene, key);
        if (subagent?.parent) return { reading: subagent.parent };
        if (watchesOne(scene))
          return anchor ? scroll(scene, Number.POSITIVE_INFINITY) : 'This pane shows one session.';
        return {
          pane: 'list',
          ...(key === 'left' ? {} : hintAtInterrupt(scene)),
          ...withReading(mainPane(scene), {
            picked: null,
            anchor: transcriptWindow(mainPane(scene)).atEnd ? null : anchor,
          }),
        };
      },
    },
  ],
};
