import { z } from 'zod';
import { PastTurn } from '../model/past-turn.ts';
import { changes, Nothing, OfSession, reads } from './method.ts';

export const TurnNumber = z.int().positive();

/** What a diff is of, if not all of the session's work: one turn, or all since `turn/mark-seen`. */
export const DiffSpan = z.union([TurnNumber, z.enum(['last', 'unseen'])]);

export const TURN_METHODS = {
  /** Oldest first. The session's `turnsRevision` tells when to ask again. */
  'turn/list': reads(OfSession, z.array(PastTurn)),
  /** Notes that the person has read the diff of the files as they are now. */
  'turn/mark-seen': changes(OfSession, Nothing),
};
