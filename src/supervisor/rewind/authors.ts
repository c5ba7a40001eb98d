/** Tells who changed a file during a turn, from what everyone in its directory is known to have done. Pure. */
import { basename } from 'node:path';
import type { ChangedFile } from '../../model/past-turn.ts';
import { mayReach } from './command-reach.ts';

/** The supervisor hears of a command a little after it has begun. */
const HEARD_LATE_MS = 250;
const CLOCK_GRAIN_MS = 20;
/** A person hardly saves a file within a command that is briefer than this. */
const BRIEF_MS = 3000;

interface Span {
  /** Otherwise it is the person's, another session's or Reeve's. */
  isOwn: boolean;
  from: number;
  to: number;
}
/** `lines` is how many it added and removed, if it says so. */
type Edit = Span & { path: string; lines: number | null };
/** Without a `text` it is a tool, which may have written anywhere. */
export type Command = Span & { text: string | null };

export interface Acts {
  edits: Edit[];
  commands: Command[];
}

/** `presumed` is the session, for all that is known: an editor's save during a brief command would look the same. */
export type Author = 'session' | 'presumed' | 'other' | 'unknown';

interface Facts extends Acts {
  /** When the file was last changed, if that was during the turn. */
  changedAt: number | null;
  /** The turn's checkpoints also span time in which the agent was at rest. */
  spansRest: boolean;
  /** It is no worktree of the session's own, so the person may have an editor open there. */
  isPersonsDirectory: boolean;
}

export function authorOf(file: ChangedFile, facts: Facts): Author {
  const { path } = file;
  const { changedAt, spansRest, isPersonsDirectory } = facts;
  const wasNotLater = ({ to }: Span) => changedAt === null || changedAt <= to + CLOCK_GRAIN_MS;
  const covers = (span: Span) =>
    changedAt === null || (changedAt >= span.from - HEARD_LATE_MS && wasNotLater(span));
  const names = ({ text }: Command) => text !== null && hasWord(text, basename(path));
  const sideOf = (isOwn: boolean) => {
    const edits = facts.edits.filter((edit) => edit.isOwn === isOwn && edit.path === path);
    const commands = facts.commands.filter((command) => command.isOwn === isOwn);
    const reaching = commands.filter(({ text }) => text === null || mayReach(text, path));
    const suspects = reaching.filter((command) => (names(command) ? wasNotLater(command) : covers(command)));
    return { edits, commands, reaching, suspects, isNamed: reaching.some(names) };
  };
  const [own, other] = [sideOf(true), sideOf(false)];
  // Of what runs on in the background, no end is known.
  const isLong = ({ from, to }: Span) => (Number.isFinite(to) ? to : (changedAt ?? to)) - from >= BRIEF_MS;
  const mayBeSaved = isPersonsDirectory && file.change !== 'delete' && own.suspects.some(isLong);
  const byCommand = mayBeSaved ? 'unknown' : 'presumed';

  if (other.edits.length > 0) {
    const isLastWordTheirs = changedAt === null || other.edits.some(wasNotLater) || own.suspects.length === 0;
    return own.edits.length === 0 && !own.isNamed && isLastWordTheirs ? 'other' : 'unknown';
  }
  if (own.edits.length > 0) {
    const isExplained = [...own.edits, ...own.suspects].some(wasNotLater);
    const hasMore = exceeds(file, own.edits);
    if (!isExplained || other.isNamed || (hasMore && own.reaching.length === 0)) return 'unknown';
    return own.isNamed || (!hasMore && own.edits.some(wasNotLater)) ? 'session' : byCommand;
  }
  if (own.suspects.length > 0 && other.suspects.length > 0) {
    if (own.isNamed === other.isNamed) return 'unknown';
    return own.isNamed ? 'session' : 'other';
  }
  if (own.suspects.length > 0) {
    const isGuess = spansRest && changedAt === null && !own.isNamed;
    if (isGuess || other.isNamed) return 'unknown';
    return own.isNamed ? 'session' : byCommand;
  }
  if (other.suspects.length > 0) return own.isNamed ? 'unknown' : 'other';
  // A script may have left a process behind, or written through a link.
  return own.commands.length > 0 || spansRest ? 'unknown' : 'other';
}

/** Whether more lines have changed than the edits account for. */
function exceeds({ change, added, removed }: ChangedFile, edits: Edit[]): boolean {
  const lines = edits.reduce((sum, edit) => sum + (edit.lines ?? Number.POSITIVE_INFINITY), 0);
  return change === 'update' && added + removed > lines;
}

function hasWord(text: string, word: string): boolean {
  const pieces = text.split(word);
  const isWordPart = (character = ' ') => /[\w.-]/.test(character);
  return pieces.slice(1).some((after, index) => !isWordPart(pieces[index]?.at(-1)) && !isWordPart(after[0]));
}
