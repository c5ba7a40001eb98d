/**
 * Tells a key that was meant from one that is part of typing, held down, or late.
 * It knows keys and times, and nothing of what the keys do.
 */

export const TIMING = {
  /** How long a request is on screen before a decision on it counts. */
  seenMs: 350,
  /** The pause that ends typing. */
  typingMs: 400,
  /** A held key first repeats after 250 to 660 ms, and nothing else tells that from a second press. */
  repeatMs: 700,
  /** A held key then repeats at least every 100 ms. */
  silenceMs: 150,
  /** Longer than the gap between the letters of a word typed at ordinary speed. */
  wordMs: 250,
  /** How long after writing a text the person may still think that they are writing. */
  writingMs: 3000,
  /** The pause that ends one or two stray keys, and the one that ends a stray sentence. */
  slipMs: 500,
  proseMs: 1000,
  /** How long after the inbox empties a key may still be meant for it. */
  lateMs: 1500,
} as const;

const SLIP_LENGTH = 2;
/** More capitals in a row than an acronym or README has. */
const LOCKED_CAPITALS = 8;

export type Caution =
  /** Does no harm, even in the middle of prose. */
  | 'harmless'
  /** Acts at once, unless it is part of prose. */
  | 'plain'
  /** Must not be the start of a word: silence follows it. */
  | 'last'
  /** No typing before it, and silence after it. */
  | 'alone'
  /** Alone, and on something that has been on screen for a moment. */
  | 'decision';

/** Whether a stray key could do harm. Such an action is judged alike on a character and on any other key. */
export function isGuarded(caution: Keystroke['role'] | undefined): boolean {
  return caution === 'alone' || caution === 'decision';
}

export interface Keystroke {
  /** Of the key under the finger. */
  name: string;
  /** What it types, which on another layout is not its name. */
  text: string | null;
  /** What it tells of Caps Lock, where the terminal does not. A `stray` capital does nothing, and its small letter would. */
  letterCase: 'capital' | 'stray' | 'small' | null;
  /** Whether it counts as typing: a character, Enter, Backspace, a paste, or the key of a guarded action. */
  types: boolean;
  at: number;
  /** What it would do where the focus is. */
  role: Caution | 'text' | 'unbound';
  /** What it would act on. */
  aim: string;
}

export interface Guard {
  lastKey: string | null;
  lastTyped: { name: string; at: number; wasIgnored?: true } | null;
  /** When a key last went into a text. */
  wroteAt: number | null;
  /** Typing that is going to no editor. */
  prose: { length: number; at: number } | null;
  /** How many capitals have been typed since the last small letter. */
  capitals: number;
  /** A key that counts if nothing follows it. */
  waiting: { name: string; aim: string; silenceMs: number; isGuess?: true } | null;
  /** The contents that have been on screen for a moment, and still are. */
  seen: readonly string[];
  /** The inbox has just emptied, and these keys may still be meant for it. */
  late: { names: readonly string[]; at: number; swallowed: string | null } | null;
}

export const RESTING_GUARD: Guard = {
  lastKey: null,
  lastTyped: null,
  wroteAt: null,
  prose: null,
  capitals: 0,
  waiting: null,
  seen: [],
  late: null,
};

export type IgnoreReason =
  'prose' | 'unbound' | 'hurried' | 'repeat' | 'unseen' | 'late' | 'changed' | 'caps-lock' | 'guess';

type Verdict =
  /** `restored` was taken for a late key, and turned out to start a word. */
  { type: 'pass'; restored: string | null } | { type: 'wait' } | { type: 'ignore'; objection: IgnoreReason };

interface Judgement {
  guard: Guard;
  verdict: Verdict;
}

/** `shown` names the content that is on screen to be decided on. Any stroke ends the wait of an earlier one. */
export function judge(before: Guard, stroke: Keystroke, shown: string | null): Judgement {
  const { name, types, at, role, aim } = stroke;
  const lastTyped = types ? { name, at } : before.lastTyped;
  const guard = {
    ...before,
    lastKey: name,
    lastTyped,
    capitals: capitalsAfter(before, stroke),
    waiting: null,
    late: null,
  };
  const prose = types ? proseSoFar(before, at) : 0;
  const inProse = { ...guard, prose: { length: prose + 1, at } };
  const outOfProse = { ...guard, prose: null };

  const { late } = before;
  if (late?.names.includes(name) && at - late.at < TIMING.lateMs) {
    return ignore({ ...guard, late: { ...late, at, swallowed: stroke.text } }, 'late');
  }
  if (role === 'text')
    return pass(
      { ...outOfProse, wroteAt: at },
      late && at - late.at < TIMING.repeatMs ? late.swallowed : null,
    );
  if (!types) return role === 'unbound' ? ignore(outOfProse, 'unbound') : pass(outOfProse);
  if (role === 'harmless') return pass(prose > 0 ? inProse : outOfProse);
  if (prose > 0)
    return ignore(inProse, prose > SLIP_LENGTH && !repeats(before, stroke) ? 'prose' : 'hurried');
  if (role === 'unbound') return ignore(inProse, 'unbound');
  if (role === 'plain') return pass(outOfProse);

  const mustStandAlone = role === 'alone' || role === 'decision';
  if (mustStandAlone && followsTyping(before, stroke)) return ignore(inProse, 'hurried');
  // If this one is held in turn, it still acts only once. So the next press need not wait out another repeat.
  if (mustStandAlone && repeats(before, stroke) && !before.lastTyped?.wasIgnored)
    return ignore({ ...outOfProse, lastTyped: { name, at, wasIgnored: true } }, 'repeat');
  if (role === 'decision' && (shown === null || !before.seen.includes(shown)))
    return ignore(inProse, 'unseen');
  if (mustStandAlone && stroke.letterCase === 'capital' && before.capitals >= LOCKED_CAPITALS)
    return ignore({ ...outOfProse, lastTyped: { name, at, wasIgnored: true }, capitals: 0 }, 'caps-lock');
  const silenceMs = silenceAfter(before, stroke);
  return { guard: { ...outOfProse, waiting: { name, aim, silenceMs } }, verdict: { type: 'wait' } };
}

/** The waiting key has had its silence. It counts if it still aims at the same thing. */
export function judgeSilence(before: Guard, aim: string): Judgement {
  const guard = { ...before, waiting: null };
  return before.waiting?.aim === aim ? pass(guard) : ignore(guard, 'changed');
}

/** The editor has gone from under the person's hands, so the rest of their sentence must trigger nothing. */
export function expectProse(guard: Guard, at: number): Guard {
  return { ...guard, prose: { length: SLIP_LENGTH + 1, at } };
}

/** The focus has left the approval bar by itself, so one more answer may be on its way. */
export function expectLateKey(guard: Guard, at: number, answers: readonly string[]): Guard {
  const last = guard.lastTyped && at - guard.lastTyped.at < TIMING.repeatMs ? [guard.lastTyped.name] : [];
  return { ...guard, late: { names: [...answers, ...last], at, swallowed: null } };
}

/** A capital that is a command was most likely made with Shift, so it tells nothing. */
function capitalsAfter({ capitals }: Guard, { letterCase, role }: Keystroke): number {
  if (letterCase === 'small') return 0;
  if (letterCase === 'stray') return LOCKED_CAPITALS;
  return letterCase === 'capital' && role === 'text' ? capitals + 1 : capitals;
}

function silenceAfter({ wroteAt }: Guard, { role, at }: Keystroke): number {
  if (role !== 'decision') return TIMING.wordMs;
  return wroteAt !== null && at - wroteAt < TIMING.writingMs ? TIMING.typingMs : TIMING.silenceMs;
}

/** How many keys of stray typing come before one at this time. A key that still waits was the first. */
function proseSoFar({ prose, waiting }: Guard, at: number): number {
  if (waiting) return 1;
  if (!prose) return 0;
  return at - prose.at < (prose.length > SLIP_LENGTH ? TIMING.proseMs : TIMING.slipMs) ? prose.length : 0;
}

function repeats({ lastTyped }: Guard, { name, at }: Keystroke): boolean {
  return lastTyped?.name === name && at - lastTyped.at < TIMING.repeatMs;
}

function followsTyping({ lastTyped }: Guard, { at }: Keystroke): boolean {
  return lastTyped !== null && at - lastTyped.at < TIMING.typingMs;
}

function pass(guard: Guard, restored: string | null = null): Judgement {
  return { guard, verdict: { type: 'pass', restored } };
}

function ignore(guard: Guard, objection: IgnoreReason): Judgement {
  return { guard, verdict: { type: 'ignore', objection } };
}
