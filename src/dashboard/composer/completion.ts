/** The menu that offers to finish the word before the cursor in a message. */

import type { Source } from '../../api/source.ts';
import { Problem } from '../../model/problem.ts';
import { replaceBeforeCursor, textBeforeCursor, textInSight } from '../../terminal/editor/editor.ts';
import type { ActionGroup, ActionResult, Handler } from '../core/action.ts';
import { type Change, type Effect, notify } from '../core/change.ts';
import { after, COMPLETE_MS, type Errand } from '../core/errand.ts';
import { focusedPage } from '../core/page.ts';
import { perScene, type Scene } from '../core/scene.ts';
import type { FocusOn, PageName } from '../core/view.ts';
import { isConnected } from '../machines/machines.ts';
import { draftOf, withDraft } from '../writing/drafts.ts';
import { mention } from '../writing/mentions.ts';
import { usageOf } from './command.ts';
import { AGENTS_OWN, COMMANDS, commandNamed } from './command-table.ts';

declare module '../core/view.ts' {
  interface View {
    offers: Offers | null;
  }
  interface ActionIds {
    completion: 'accept' | 'down' | 'up' | 'close';
  }
}

declare module '../core/page.ts' {
  interface Page<T extends PageName> {
    /** The key of the draft that is being typed, and what can be completed in it. */
    completes?(scene: Scene, focus: FocusOn<T>): { draft: string; completers: Completer[] } | null;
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
  /** On offer at once, ahead of what is found. */
  given?: readonly Completion[];
  fits(label: string, typed: string): boolean;
  /** Lower goes first. Equal offers stay as they were found. */
  rank?(label: string, typed: string): number;
  find(source: Source, query: string): Promise<Completion[]>;
}

export function fileCompleter(list: (source: Source, typed: string) => Promise<string[]>): Completer {
  return {
    title: 'Files',
    word: /(?<![^\s(])@[^\s"]{0,200}$/,
    query: (typed) => typed,
    fits: holdsInOrder,
    find: async (source, typed) =>
      (await list(source, typed)).map((path) => ({ label: path, text: mention(path) })),
  };
}

export function completersFor(session: string): Completer[] {
  const files = fileCompleter((source, typed) => source.call('file/complete', { session, typed }));
  return [files, commandCompleter(session)];
}

function commandCompleter(session: string): Completer {
  return {
    title: 'Commands',
    word: /^\/[^\s/]{0,200}$/,
    query: () => '',
    given: COMMANDS.map((command) => ({
      label: usageOf(command),
      detail: command.does,
      text: `/${command.name}`,
    })),
    // Anything looser would have Enter put a command in place of a path such as /tmp.
    fits: (label, typed) => label.replace(/ .*/, '').toLowerCase().includes(typed.toLowerCase()),
    rank: (label, typed) =>
      `${label} `.startsWith(`/${typed} `) ? 0 : label.startsWith(`/${typed}`) ? 1 : 2,
    async find(source) {
      const commands = await source.call('session/commands', { session });
      return commands.map(({ name, description }) => {
        const text = `/${commandNamed(name) ? AGENTS_OWN : ''}${name}`;
        return { label: text, detail: description, text };
      });
    },
  };
}

interface Word {
  completer: Completer;
  draft: string;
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
  known: Offers;
  offers: Completion[];
  index: number;
}

const wordToComplete = perScene((scene): Word | null => {
  const { view } = scene;
  const target = focusedPage(scene).completes?.(scene, view.focus);
  // A recalled message must leave Up and Down to the history.
  if (!target || view.history.depth > 0) return null;
  const { draft, completers } = target;
  const editor = draftOf(view, draft);
  const typed = textBeforeCursor(editor);
  // What follows a folded paste is not the start of the message.
  const before = textInSight(editor).startsWith(typed) ? typed : ` ${typed}`;
  for (const completer of completers) {
    const match = completer.word.exec(before);
    if (!match) continue;
    const [text] = match;
    const place = `${draft} ${match.index} ${text[0]}`;
    return { completer, draft, text, query: completer.query(text.slice(1)), place };
  }
  return null;
});

/** Offers for an earlier state of the word stay for as long as they fit it, so that the menu does not blink. */
export const menuOf = perScene((scene): Menu | null => {
  const word = wordToComplete(scene);
  if (!word) return null;
  const { offers: last } = scene.view;
  const known = last?.place === word.place ? last : { place: word.place, list: [], picked: null };
  if (!known.list) return null;
  const typed = word.text.slice(1);
  const rank = ({ label }: Completion) => word.completer.rank?.(label, typed) ?? 0;
  const offers = [...(word.completer.given ?? []), ...known.list]
    .filter(({ label }) => word.completer.fits(label, typed))
    .sort((a, b) => rank(a) - rank(b));
  if (offers.length === 0 || offers[0]?.text === word.text) return null;
  const index = offers.findIndex(({ text }) => text === known.picked);
  return { word, known, offers, index: Math.max(0, index) };
});

export function completionMenu(scene: Scene) {
  const menu = menuOf(scene);
  return menu && { title: menu.word.completer.title, entries: menu.offers, index: menu.index };
}

export function completeWord(scene: Scene): Errand | null {
  const word = wordToComplete(scene);
  if (!word || !isConnected(scene)) return null;
  return after(COMPLETE_MS, `${word.place} ${word.query}`, findOffers(word));
}

function findOffers({ completer, query, place }: Word): Effect {
  return async ({ source }) => {
    const found = await completer.find(source, query).catch((error: unknown) => {
      // Someone who is only typing has asked for nothing, and needs no notice of a failure that will pass.
      return error instanceof Problem && error.code === 'version' ? error : [];
    });
    if (found instanceof Problem) return () => notify('ignored', found.message);
    return (scene) => {
      const known = scene.view.offers?.place === place ? scene.view.offers : null;
      const word = wordToComplete(scene);
      const isWanted = word?.place === place && word.query === query && known?.list !== null;
      return isWanted ? { offers: { place, list: found, picked: known?.picked ?? null } } : {};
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
    return menu ? run(menu, menu.known, scene) : 'There is nothing to complete.';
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
      title: 'Insert it. @ offers files, and / at the start commands',
      hint: 'insert',
      run: withMenu(({ word, offers, index }, _, { view }) => {
        const text = `${offers[index]?.text ?? word.text} `;
        return withDraft(
          view,
          word.draft,
          replaceBeforeCursor(draftOf(view, word.draft), word.text.length, text),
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
