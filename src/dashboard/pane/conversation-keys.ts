/** Reading a conversation as a whole: in all of the window, and from one of the person's messages to the next. */

import type { Item } from '../../model/item.ts';
import { type Action, type Handler, WATCHING, WATCHING_ALL, withSession } from '../core/action.ts';
import { type Change, notify } from '../core/change.ts';
import { layoutOf, type Scene } from '../core/scene.ts';
import { anchorAt } from '../transcript/scroll.ts';
import { isReachable, mainPane, type Pane, transcriptOf } from './pane.ts';
import { contentOf, type Moved, transcriptWindow, withReading } from './reading.ts';

declare module '../core/view.ts' {
  interface View {
    /** The list gives its columns to the pane, until the person goes back to it. */
    fillsWindow: boolean;
  }
  interface ActionIds {
    conversation: 'fill' | 'earlier-message' | 'later-message';
  }
}

const NONE_EARLIER = 'There is no earlier message of yours.';

export const toggleFill: Handler = withSession(({ view }) =>
  view.fillsWindow
    ? { fillsWindow: false }
    : { fillsWindow: true, pane: view.pane === 'list' ? 'transcript' : view.pane },
);

function isPersons(item: Item): boolean {
  return item.kind === 'message' && !item.from;
}

function goTo(pane: Pane, { seq }: Item): Moved {
  return withReading(pane, { anchor: { seq, line: 0 }, picked: seq, sought: null, messageBefore: null });
}

/** If none is loaded, the pane stays where it is and asks for older pages. */
function toMessageBefore(pane: Pane, seq: number): Moved | string {
  const transcript = transcriptOf(pane);
  const message = transcript?.items.findLast((item) => item.seq < seq && isPersons(item));
  if (message) return goTo(pane, message);
  if (!transcript?.hasOlder) return NONE_EARLIER;
  if (!isReachable(pane)) return 'Older messages cannot be loaded while its supervisor is away.';
  if (pane.reading.messageBefore === seq) return {};
  return withReading(pane, {
    anchor: anchorAt(contentOf(pane), transcriptWindow(pane).top),
    messageBefore: seq,
  });
}

function earlier(pane: Pane): Moved | string {
  const lowest = contentOf(pane).items[transcriptWindow(pane).rows.at(-1)?.index ?? -1];
  return toMessageBefore(pane, pane.reading.picked ?? (lowest?.seq ?? 0) + 1);
}

function later(pane: Pane): Moved {
  const top = contentOf(pane).items[transcriptWindow(pane).top.index];
  const after = pane.reading.picked ?? (pane.reading.anchor && top ? top.seq : Number.POSITIVE_INFINITY);
  const message = transcriptOf(pane)?.items.find((item) => item.seq > after && isPersons(item));
  return message
    ? goTo(pane, message)
    : withReading(pane, { anchor: null, picked: null, messageBefore: null });
}

function jump(move: (pane: Pane) => Moved | string): Handler {
  return withSession((scene) => {
    const moved = move(mainPane(scene));
    return typeof moved === 'string' ? moved : { ...moved, pane: 'transcript' };
  });
}

export const CONVERSATION_KEYS: Action[] = [
  {
    id: 'conversation.fill',
    keys: ['Z'],
    spareKeys: [],
    title: 'Fill the window with the conversation, or show the list again',
    serves: WATCHING_ALL,
    hint(scene) {
      if (scene.view.pane !== 'transcript') return null;
      return scene.view.fillsWindow ? 'show list' : layoutOf(scene).listWidth > 0 ? 'fill window' : null;
    },
    caution: 'last',
    palette: true,
    run: toggleFill,
  },
  {
    id: 'conversation.earlier-message',
    keys: ['{'],
    spareKeys: [],
    title: 'To your message before',
    serves: WATCHING,
    palette: true,
    run: jump(earlier),
  },
  {
    id: 'conversation.later-message',
    keys: ['}'],
    spareKeys: [],
    title: 'To your next message; past the last, follow the end',
    serves: WATCHING,
    run: jump(later),
  },
];

export function syncConversation(scene: Scene): Change {
  const { pane, fillsWindow, reading } = scene.view;
  if (fillsWindow && pane === 'list') return { fillsWindow: false };
  if (reading.messageBefore === null) return {};
  const moved = toMessageBefore(mainPane(scene), reading.messageBefore);
  return typeof moved === 'string'
    ? { ...withReading(mainPane(scene), { messageBefore: null }), ...notify('ignored', moved) }
    : moved;
}
