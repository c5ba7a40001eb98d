import { replaceBeforeCursor } from '../../terminal/editor/editor.ts';
import type { Scene } from '../scene.ts';
import { type Menu, menuOf, type Offers } from '../writing/completion.ts';
import { draftOf, withDraft } from '../writing/drafts.ts';
import type { Action, Outcome, Run } from './action.ts';

function withMenu(run: (menu: Menu, known: Offers, scene: Scene) => Outcome): Run {
  return (scene) => {
    const menu = menuOf(scene);
    return menu && scene.view.offers ? run(menu, scene.view.offers, scene) : 'There is nothing to complete.';
  };
}

function move(step: -1 | 1): Run {
  return withMenu(({ offers, index }, known) => ({
    offers: { ...known, picked: offers.at((index + step) % offers.length)?.text ?? null },
  }));
}

export const COMPLETION: Action[] = [
  {
    id: 'completion.accept',
    keys: ['tab', 'enter'],
    title: "Insert it. @ offers files, and / at the start the agent's commands",
    hint: 'insert',
    run: withMenu(({ word, offers, index }, _, { view }) => {
      const text = `${offers[index]?.text ?? word.text} `;
      return withDraft(
        view,
        word.session,
        replaceBeforeCursor(draftOf(view, word.session), word.text.length, text),
      );
    }),
  },
  { id: 'completion.down', keys: ['down', 'ctrl+n'], title: 'Next offer', hint: 'next', run: move(1) },
  { id: 'completion.up', keys: ['up', 'ctrl+p'], title: 'Previous offer', run: move(-1) },
  {
    id: 'completion.close',
    keys: ['escape'],
    title: 'Close the menu',
    hint: 'close',
    run: withMenu((_, known) => ({ offers: { ...known, list: null } })),
  },
];
