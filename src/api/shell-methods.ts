import { z } from 'zod';
import { LIMITS } from '../model/limits.ts';
import { Workplace } from '../model/person-command.ts';
import { Created, changes, continuesWork, Nothing, OfSession, reads } from './method.ts';

const CommandLine = z
  .string()
  .max(LIMITS.commandLength, 'The command is too long. Put it in a script, and run that.')
  .regex(/\S/, 'The command is empty. Type what to run.')
  .regex(/^[^\0]*$/, 'The command holds a NUL character, which no shell takes. Remove it.');

/** The person's own work in a session's directory. */
export const SHELL_METHODS = {
  /** Runs it unconfined, with the session's variables. The agent is told with the first message after its end. */
  'shell/run': continuesWork(OfSession.extend({ command: CommandLine }), Created),
  /** Ends all of those that still run. */
  'shell/stop': changes(OfSession, Nothing),
  /** Asked before a shell or an editor opens there. It is refused unless the directory is ready. */
  'shell/locate': { ...reads(OfSession, Workplace), callers: 'person' as const },
};
