import { z } from 'zod';
import { RewindScope } from '../model/past-turn.ts';
import { RewindChoices, RewindPreview } from '../model/rewind.ts';
import { changes, continuesWork, Nothing, OfSession, reads } from './method.ts';
import { DiffSpan, TurnNumber } from './turn-methods.ts';

const Rewind = OfSession.extend({
  /** To before this turn; by default the last that stands. `undo` takes back the latest rewind or discard. */
  to: z.union([TurnNumber, z.literal('undo')]).optional(),
  /** With `undo`: the `number` of an earlier one, of which only the files and commits come back. */
  undoes: z.int().positive().optional(),
  /** An undo has the scope of what it undoes. */
  scope: RewindScope.optional(),
});

export const REWIND_METHODS = {
  'rewind/preview': reads(Rewind, RewindPreview),
  /** Returns what it has done. It is refused while a file in doubt has no choice. */
  'rewind/apply': continuesWork(
    Rewind.extend({
      /** That of the preview which the person saw. */
      digest: z.string().optional(),
      choices: RewindChoices.optional(),
      /** For the files in doubt that `choices` does not name. */
      otherwise: RewindChoices.valueType.optional(),
      /** Otherwise it waits for the end of a running turn. */
      interrupt: z.boolean().optional(),
    }),
    RewindPreview,
  ),
  /** Calls off a rewind that waits for a turn's end, whose `rewind/apply` then fails. */
  'rewind/cancel': changes(OfSession, Nothing),
  /** Takes back a file of that diff, or one hunk of it, given with its `@@` line. `shown` is the file's `diff` as the person saw it. */
  'rewind/discard': changes(
    OfSession.extend({
      span: DiffSpan.optional(),
      path: z.string(),
      shown: z.string(),
      hunk: z.string().optional(),
    }),
    Nothing,
  ),
};
