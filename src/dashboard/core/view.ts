/**
 * All that the dashboard knows and the supervisor does not, as one immutable record. A feature adds to the
 * three open interfaces from its own folder, with `declare module`, so that none is imported here.
 */

import type { Guard } from './guard.ts';

/** What each page holds while it has the focus, by its name. One with a `session` closes when that is removed. */
export interface PageStates {
  /** The list, the transcript or the outbox, as `View.pane` says. */
  pane: unknown;
}

export type PageName = keyof PageStates;
export type FocusOn<T extends PageName> = { [Name in T]: { type: Name } & PageStates[Name] }[T];
/** The page that gets the keys, with its state. */
export type Focus = FocusOn<PageName>;

export const PANE: Focus = { type: 'pane' };

export function isFocusOn<T extends PageName>(focus: Focus, type: T): focus is Focus & FocusOn<T> {
  return focus.type === type;
}

export function sessionOf(focus: Focus): string | undefined {
  return 'session' in focus ? focus.session : undefined;
}

/** The verbs of the actions, by what stands before the dot in their ids. */
export interface ActionIds {
  terminal: 'redraw' | 'suspend';
  dashboard: 'cancel' | 'leave';
}

export type ActionId = { [Name in keyof ActionIds]: `${Name}.${ActionIds[Name]}` }[keyof ActionIds];
/** What stands before the dot of the actions that have all of these verbs. */
export type HavingVerbs<Verbs> = {
  [Name in keyof ActionIds]: [Verbs] extends [ActionIds[Name]] ? Name : never;
}[keyof ActionIds];

export interface Notice {
  /** A failure stays until the next key; the others also fade. */
  tone: 'done' | 'ignored' | 'failed';
  text: string;
  /** A popup with an empty inbox stays open until this has faded. */
  keepsPopup?: true;
}

export type Exit = 'left' | 'demo';

export interface View {
  /** Where the keys go once no other page has the focus. */
  pane: 'list' | 'transcript' | 'outbox';
  focus: Focus;
  selected: string | null;
  notice: Notice | null;
  guard: Guard;
  lastKeyAt: number;
  /** Counts minutes, so that ages are drawn again. */
  minutes: number;
  /** Counts the languages that have been loaded, so that code is drawn again in colours. */
  languages: number;
  /** Whether the terminal has the focus. Some never say. */
  presence: 'here' | 'elsewhere' | 'unknown';
  leaving: Exit | null;
}
