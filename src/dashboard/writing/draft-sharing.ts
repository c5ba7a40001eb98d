/**
 * Keeps the drafts of all dashboards alike. The supervisor only stores them, says when one changes, and refuses a
 * save that would replace a text which its sender has not seen. Each dashboard merges what it reads into its own.
 */

import { editorText } from '../../terminal/editor/editor.ts';
import { type Change, call, changed, type Effect, notify, type Update } from '../core/change.ts';
import { after, type Errand, soon } from '../core/errand.ts';
import { TIMING } from '../core/guard.ts';
import { fieldOf } from '../core/page.ts';
import type { Scene } from '../core/scene.ts';
import type { View } from '../core/view.ts';
import { mayChange } from '../machines/machines.ts';
import { draftOf, withDraft, withSending } from './drafts.ts';
import { followText, type Merge } from './merge.ts';

declare module '../core/view.ts' {
  interface View {
    /** Null until the supervisor has said which drafts it has. */
    savedDrafts: Readonly<Record<string, SavedDraft>> | null;
    /** An older supervisor neither says when a draft changes nor refuses a save. */
    pollsDrafts: boolean;
    /** The keys of the drafts that were changed elsewhere a moment ago. */
    unseenDrafts: readonly string[];
  }
}

interface SavedDraft {
  /** What the supervisor had when it was last heard. */
  stored: string;
  /** The last of its texts that the editor has taken in, or given to it. */
  base: string;
  /** A save whose outcome is not known. Even one that failed may have taken effect. */
  offer?: { text: string; stage: 'asked' | 'to-read-back' | 'failed' };
  /** Another dashboard wrote `base` while this one was open. */
  isForeign?: boolean;
}

const NOT_SAVED: SavedDraft = { stored: '', base: '' };
const SAVE_MS = 400;
const POLL_MS = 1000;
/** By then a save that raced this one has arrived, and none that builds on this one has. */
const READ_BACK_MS = SAVE_MS / 2;
/** Long enough to notice that the text has changed, and to hold back a finger that is on its way to Enter. */
const NOTICE_CHANGE_MS = 1000;

export function savedDraft(view: View, key: string): SavedDraft {
  return view.savedDrafts?.[key] ?? NOT_SAVED;
}

function isUnderWay({ offer }: SavedDraft): boolean {
  return offer !== undefined && offer.stage !== 'failed';
}

function withSaved(view: View, key: string, saved: SavedDraft): Change {
  return { savedDrafts: { ...view.savedDrafts, [key]: saved } };
}

/** The drafts that differ from the supervisor's. Text on its way counts as a draft until it has arrived. */
export function unsavedDrafts(view: View): [key: string, text: string][] {
  const keys = new Set([...Object.keys(view.drafts), ...view.sending.map(({ session }) => session)]);
  return [...keys].flatMap((key): [string, string][] => {
    const text = withSending(view, key);
    return text === savedDraft(view, key).base ? [] : [[key, text]];
  });
}

/** For the key that would send a draft. Null once the person has had a moment to see it as it is. */
export function whyUnseen({ unseenDrafts }: View, key: string): string | null {
  return unseenDrafts.includes(key)
    ? 'The text has just changed, and not by your typing. Read it first.'
    : null;
}

/** Merges what others have saved into the editors. */
export function takeInDrafts(scene: Scene, mergeFor: (key: string) => Merge): Change {
  let all: Change = {};
  for (const [key, saved] of Object.entries(scene.view.savedDrafts ?? {})) {
    // Until its call is answered, there is no telling which part of the text is still this dashboard's to keep.
    if (
      saved.stored === saved.base ||
      isUnderWay(saved) ||
      scene.view.sending.some(({ session }) => session === key)
    )
      continue;
    all = { ...all, ...takeIn(changed(scene, all), key, mergeFor(key)) };
  }
  return all;
}

function takeIn(scene: Scene, key: string, merge: Merge): Change {
  const { view } = scene;
  const { stored, base, offer, isForeign = false } = savedDraft(view, key);
  const editor = draftOf(view, key);
  const mine = editorText(editor);
  const text = stored === offer?.text ? mine : merge(base, mine, stored);
  const saved = withSaved(view, key, { stored, base: stored, isForeign });
  if (text === mine) return saved;
  const isNews = isForeign || mine !== '';
  const told =
    stored === ''
      ? 'Sent or cleared in another dashboard. Ctrl+_ undoes that here.'
      : 'Changed in another dashboard.';
  return {
    ...saved,
    ...withDraft(view, key, followText(editor, text, isTyping(scene))),
    ...(isNews ? { unseenDrafts: [...new Set([...view.unseenDrafts, key])] } : {}),
    ...(isNews && fieldOf(scene)?.editor === editor ? notify('done', told) : {}),
  };
}

export function isTyping({ view: { guard }, now }: Scene): boolean {
  return guard.wroteAt !== null && now - guard.wroteAt < TIMING.writingMs;
}

function heard(view: View, texts: Record<string, string>): Change {
  const keys = new Set([...Object.keys(view.savedDrafts ?? {}), ...Object.keys(texts)]);
  const entries = [...keys].map((key): [string, SavedDraft] => {
    const saved = savedDraft(view, key);
    const stored = texts[key] ?? '';
    return [
      key,
      stored === saved.stored ? saved : { ...saved, stored, isForeign: view.savedDrafts !== null },
    ];
  });
  return { savedDrafts: Object.fromEntries(entries) };
}

const readDrafts = call(
  'draft/list',
  {},
  {
    done: ({ view }, texts) => heard(view, texts),
    // Only the first failure is news. The copy makes the next poll due.
    failed: ({ view: { savedDrafts, notice } }) =>
      savedDrafts ? { savedDrafts: { ...savedDrafts }, notice } : {},
  },
);

/** For a step after which the supervisor has itself written a draft. `next` meets the editors with that in them. */
export function onceDraftsAreRead(next: Update): Effect {
  return async (ports) => {
    const takeIn = await readDrafts(ports);
    return (scene) => ({ ...takeIn?.(scene), effect: async () => next });
  };
}

/** Reads once it is subscribed, so that no change falls in between. */
const subscribe: Effect = async ({ source }) => {
  const pollsDrafts = await source.call('draft/subscribe', {}).then(
    () => false,
    () => true,
  );
  return () => ({ pollsDrafts, effect: readDrafts });
};

/** Reads first, since an older supervisor refuses no save. */
function readAndSave(key: string): Effect {
  function done(scene: Scene, texts: Record<string, string>): Change {
    const read = heard(scene.view, texts);
    return { ...read, ...save(changed(scene, read).view, key) };
  }
  return call('draft/list', {}, { done });
}

function save(view: View, key: string): Change {
  const saved = savedDraft(view, key);
  const text = withSending(view, key);
  if (isUnderWay(saved) || saved.stored !== saved.base || text === saved.base) return {};
  const effect = call(
    'draft/save',
    { key, text, replaces: view.pollsDrafts ? undefined : saved.base },
    {
      done: (later, { kept = text }) =>
        view.pollsDrafts && kept === text
          ? withOffer(later.view, key, { text, stage: 'to-read-back' })
          : settled(later.view, key, text, kept),
      failed: (later) => withOffer(later.view, key, { text, stage: 'failed' }),
    },
  );
  return { ...withOffer(view, key, { text, stage: 'asked' }), effect };
}

/** Stands in for the refusal that an older supervisor does not give. */
function readBack(key: string, text: string): Effect {
  return call(
    'draft/list',
    {},
    {
      done: ({ view }, texts) => settled(view, key, text, texts[key] ?? ''),
      failed: ({ view }) => withOffer(view, key, { text, stage: 'failed' }),
    },
  );
}

function withOffer(view: View, key: string, offer: SavedDraft['offer']): Change {
  return withSaved(view, key, { ...savedDraft(view, key), offer });
}

function settled(view: View, key: string, offered: string, stored: string): Change {
  const isForeign = stored !== offered;
  return withSaved(view, key, { stored, base: isForeign ? savedDraft(view, key).base : stored, isForeign });
}

export function draftErrands(scene: Scene): Map<string, Errand> {
  const { view, source } = scene;
  const { savedDrafts, unseenDrafts, leaving } = view;
  const due = new Map<string, Errand>();
  if (unseenDrafts.length > 0) {
    const update = () => ({ unseenDrafts: [] });
    due.set('seeDrafts', { subject: unseenDrafts, afterMs: NOTICE_CHANGE_MS, onceShown: true, update });
  }
  if (!mayChange(scene, null)) return due;
  due.set('subscribeToDrafts', soon(source.reach, subscribe));
  if (view.pollsDrafts) due.set('pollDrafts', after(POLL_MS, savedDrafts, readDrafts));
  else if (source.draftChanges) due.set('readDrafts', soon(source.draftChanges, readDrafts));
  if (!savedDrafts) return due;
  for (const [key, { offer }] of Object.entries(savedDrafts))
    if (offer?.stage === 'to-read-back')
      due.set(`readBack ${key}`, after(READ_BACK_MS, offer, readBack(key, offer.text)));
  for (const [key, text] of unsavedDrafts(view)) {
    const saved = savedDraft(view, key);
    // A draft that was sent must not stay on offer elsewhere.
    const isUrgent = leaving !== null || text === '';
    // Keys that come during a save are a new subject only once that has ended.
    const subject = `${saved.base}\0${isUnderWay(saved) ? saved.offer?.text : text}`;
    due.set(
      `${isUrgent ? 'saveAtOnce' : 'save'} ${key}`,
      after(isUrgent ? 0 : SAVE_MS, subject, readAndSave(key)),
    );
  }
  return due;
}
