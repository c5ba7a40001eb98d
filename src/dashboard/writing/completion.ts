/** The menu that offers to finish the word before the cursor in the composer. */
import type { Source } from '../../api/source.ts';
import { textBeforeCursor, textInSight } from '../../terminal/editor/editor.ts';
import type { Effect } from '../change.ts';
import { perScene } from '../scene.ts';
import { draftOf } from './drafts.ts';
import { mention } from './mentions.ts';

export interface Offer {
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
  find(source: Source, session: string, query: string): Promise<Offer[]>;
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

export interface Word {
  completer: Completer;
  session: string;
  text: string;
  query: string;
  /** Stays the same while the word grows. */
  place: string;
}

export interface Offers {
  place: string;
  /** Null once the person has closed the menu for this word. */
  list: readonly Offer[] | null;
  /** The `text` of the offer that the person has moved to, which a late answer must not change. */
  picked: string | null;
}

export interface Menu {
  word: Word;
  offers: Offer[];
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
  const rank = ({ label }: Offer) => word.completer.rank?.(label, typed) ?? 0;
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
