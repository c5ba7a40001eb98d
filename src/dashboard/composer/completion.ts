/** The menu that offers to finish the word before the cursor in the composer. */

import type { Source } from '../../api/source.ts';
import { replaceBeforeCursor, textBeforeCursor, textInSight } from '../../terminal/editor/editor.ts';
import type { ActionGroup, ActionResult, Handler } from '../core/action.ts';
import type { Change, Effect } from '../core/change.ts';
import { perScene, type Scene } from '../core/scene.ts';
import { draftOf, withDraft } from '../writing/drafts.ts';
import { mention } from '../writing/mentions.ts';

declare module '../core/view.ts' {
  interface View {
    offers: Offers | null;
  }
  interface ActionIds {
    completion: 'accept' | 'down' | 'up' | 'close';
  }
}

interface Completion {
  label: string;
  detail?: string;
  /** Replaces the word, with its sigil. */
  text: string;
}

/** One kind of thing that can be completed. */
interface Completer {
  title: string;
  /** Matches the word at the end of the text, with its one-character sigil. */
  word: RegExp;
  /** What `find` is asked, given what follows the sigil. It is asked again only when this changes. */
  query(typed: string): string;
  /** Lower goes first. Equal offers stay as they were found. */
  rank?(label: string, typed: string): number;
  find(source: Source, session: string, query: string): Promise<Completion[]>;
}

const COMPLETERS: Completer[] = [
  {
    title: 'Files',
    word: /(?<![^\s(])@[^\s"]{0,200}$/,
    query: (typed) => typed,
    async find(source, session, typed) {
      const paths = await source.call('file/complete', { session, typed });
      return paths.map((path) => ({
        label: path,
        text: mention(path),
      }));
    },
  },
  {
    title: 'Commands',
    word: /^\/[^\s/]{0,200}$/,
    query: () => '',
    rank: (label, typed) => (label === `/${typed}` ? 0 : label.startsWith(`/${typed}`) ? 1 : 2),
    async find(source, session) {
      const commands = await source.call('session/commands', { session });
      return commands.map(({ name, description }) => ({
        label: `/${name}`,
        detail: description,
        text: `/${name}`,
      }));
    },
  },
];

interface Word {
  completer: Completer;
  session: string;
  text: string;
  query: string;
  /** Stays the same while the word grows. */
  place: string;
}

interface Offers {
  place: string;
  /** Null once the person has closed the menu for this word. */
  list: readonly Completion[] | null;
  /** The `text` of the offer that the person has moved to, which a late answer must not change. */
  picked: string | null;
}

interface Menu {
  word: Word;
  offers: Completion[];
  index: number;
}

export const wordToComplete = perScene(({ view }): Word | null => {
  const { focus, history } = view;
  // A recalled message must leave Up and Down to the history.
  if (focus.type !== 'composer' || history.depth > 0) return null;
  const { session } = focus;
  const draft = draftOf(view, session);
  const typed = textBeforeCursor(draft);
  // What follows a folded paste is not the start of the message.
  const before = textInSight(draft).startsWith(typed) ? typed : ` ${typed}`;
  for (const completer of COMPLETERS) {
    const match = completer.word.exec(before);
    if (!match) continue;
    const [text] = match;
    const place = `${session} ${match.index} ${text[0]}`;
    return { completer, session, text, query: completer.query(text.slice(1)), place };
  }
  return null;
});

/** Offers for an earlier state of the word stay for as long as they fit it, so that the menu does not blink. */
export const menuOf = perScene((scene): Menu | null => {
  const word = wordToComplete(scene);
  const known = scene.view.offers;
  if (!word || known?.place !== word.place || !known.list) return null;
  const typed = word.text.slice(1);
  const rank = ({ label }: Completion) => word.completer.rank?.(label, typed) ?? 0;
  const offers = known.list
    .filter(({ label }) => holdsInOrder(label, typed))
    .sort((a, b) => rank(a) - rank(b));
  if (offers.length === 0 || offers[0]?.text === word.text) return null;
  const index = offers.findIndex(({ text }) => text === known.picked);
  return { word, offers, index: Math.max(0, index) };
});

export function findOffers({ completer, session, query, place }: Word): Effect {
  return async ({ source }) => {
    // Someone who is only typing has asked for nothing, and needs no notice of a failure.
    const list = await completer.find(source, session, query).catch(() => []);
    return (scene) => {
      const known = scene.view.offers?.place === place ? scene.view.offers : null;
      const word = wordToComplete(scene);
      const isWanted = word?.place === place && word.query === query && known?.list !== null;
      return isWanted ? { offers: { place, list, picked: known?.picked ?? null } } : {};
    };
  };
}

function holdsInOrder(label: string, typed: string): boolean {
  const lower = label.toLowerCase();
  let position = 0;
  return Array.from(typed.toLowerCase()).every((character) => {
    position = lower.indexOf(character, position) + 1;
    return position > 0;
  });
}

export function forgetOffers(scene: Scene): Change {
  const { offers } = scene.view;
  return offers && offers.place !== wordToComplete(scene)?.place ? { offers: null } : {};
}

function withMenu(run: (menu: Menu, known: Offers, scene: Scene) => ActionResult): Handler {
  return (scene) => {
    const menu = menuOf(scene);
    return menu && scene.view.offers ? run(menu, scene.view.offers, scene) : 'There is nothing to complete.';
  };
}

function move(step: -1 | 1): Handler {
  return withMenu(({ offers, index }, known) => ({
    offers: { ...known, picked: offers.at((index + step) % offers.length)?.text ?? null },
  }));
}

export const COMPLETION: ActionGroup = {
  title: 'Completion menu',
  actions: [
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
  ],
};
