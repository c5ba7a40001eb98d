import type { Item } from '../../model/item.ts';
import type { Effect } from '../change.ts';
import { paneOf } from '../pane/pane.ts';
import {
  pickedItem,
  pickNext,
  scrollBy,
  toggleFold,
  transcriptWindow,
  withReading,
} from '../pane/reading.ts';
import type { Scene } from '../scene.ts';
import { canUnfold } from '../transcript/item-lines.ts';
import { itemText } from '../transcript/item-text.ts';
import { START } from '../transcript/scroll.ts';
import { FOLLOWING } from '../view.ts';
import { type Action, type Outcome, type Run, whenConnected } from './action.ts';
import { keyOf } from './lookup.ts';
import { moves } from './moves.ts';

export function transcriptPage(scene: Scene): number {
  return Math.max(1, paneOf(scene).transcriptRows - 1);
}

function scroll(scene: Scene, rows: number): Outcome {
  return Number.isFinite(rows)
    ? scrollBy(scene, rows)
    : withReading(scene, { anchor: rows < 0 ? START : null, picked: null });
}

function withItem(run: (scene: Scene, item: Item) => Outcome): Run {
  return (scene) => {
    const item = pickedItem(scene);
    return item ? run(scene, item) : `Pick an item first, with ${keyOf(scene, 'transcript.previous')}.`;
  };
}

function open(scene: Scene, item: Item): Outcome {
  if (item.kind !== 'subagent')
    return canUnfold(item) ? toggleFold(scene, item) : 'That is all of this item.';
  return {
    reading: { ...FOLLOWING, subagent: { id: item.id, name: item.text, parent: scene.view.reading } },
  };
}

function page({ session, seq }: Item): Effect {
  return async ({ source, terminal, programs }) => {
    const whole = await source.call('item/read', { session, seq });
    await terminal.lend(() => programs.page(`${itemText(whole)}\n`));
    return undefined;
  };
}

export const TRANSCRIPT: Action[] = [
  {
    id: 'transcript.previous',
    keys: ['k'],
    title: 'Pick the item above',
    hint: ({ view }) => (view.reading.picked === null ? 'pick' : null),
    caution: 'harmless',
    run: (scene) => pickNext(scene, -1),
  },
  {
    id: 'transcript.next',
    keys: ['j'],
    title: 'Pick the item below; past the last, follow the end',
    caution: 'harmless',
    run: (scene) => pickNext(scene, 1),
  },
  ...moves('transcript', { unit: 'line', page: transcriptPage, move: scroll, steps: [['down'], ['up']] }),
  {
    id: 'transcript.open',
    keys: ['enter', 'space'],
    title: 'Fold or unfold the item, or read the sub-agent',
    hint(scene) {
      const item = pickedItem(scene);
      if (item?.kind === 'subagent') return 'read';
      return item && scene.view.reading.unfolded.has(item.seq) ? 'fold' : 'unfold';
    },
    isAvailable(scene) {
      const item = pickedItem(scene);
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
    run: whenConnected(withItem((_, item) => ({ effect: page(item) }))),
  },
  {
    id: 'transcript.back',
    keys: ['escape', 'left'],
    title: 'Back to the parent transcript, or to the list',
    hint: 'back',
    run(scene) {
      const { subagent, anchor } = scene.view.reading;
      if (subagent) return { reading: subagent.parent };
      return {
        pane: 'list',
        ...withReading(scene, { picked: null, anchor: transcriptWindow(scene).atEnd ? null : anchor }),
      };
    },
  },
];
