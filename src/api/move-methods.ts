import { z } from 'zod';
import { BackgroundServer, Importable, Interface } from '../model/elsewhere.ts';
import { Name } from '../model/marks.ts';
import { Created, changes, continuesWork, Nothing, OfSession, reads, startsWork } from './method.ts';
import { TurnNumber } from './turn-methods.ts';

export const MOVE_METHODS = {
  /** What the agents have stored, newest first. Takes up to a few seconds. An agent that fails is among `troubles`. */
  'import/list': reads(
    z.object({ agent: z.string().optional() }),
    z.object({ found: z.array(Importable), troubles: z.array(z.string()) }),
  ),
  /** Brings one in with its history. One that another process drives is only shown, until that has ended. */
  'import/take': startsWork(
    Importable.pick({ agent: true, agentSessionId: true }).extend({ name: Name.optional() }),
    /** `warning` says that its directory is gone, and how to give it another. */
    Created.extend({ warning: z.string().optional() }),
  ),
  /** A new session with the same history, model, directory and variables. */
  'session/fork': continuesWork(
    OfSession.extend({
      name: Name.optional(),
      /** As it was before this turn. */
      at: TurnNumber.optional(),
      /** Gives it a worktree of its own, with the files as they were then. */
      worktree: z.boolean().optional(),
      /** Another agent or profile. */
      agent: z.string().optional(),
    }),
    Created.extend({
      /** With `at`: that turn's message, which waits as the new session's draft. */
      draft: z.string().optional(),
      /** What the person should know about it, a sentence each. */
      notes: z.array(z.string()).optional(),
    }),
  ),
  /** What another agent needs to go on, for the person to edit. Pass it to `session/create`, with `continues`. */
  'session/handoff': reads(OfSession, z.object({ text: z.string() })),
  /** Lets go of a session at rest, for the client with this pid to run the vendor's interface on it. */
  'session/hand-over': continuesWork(OfSession.extend({ pid: z.number() }), Interface),
  /** Once that has ended. Without this call, Reeve notices by itself within seconds. */
  'session/take-back': changes(OfSession, Nothing),
  /** The servers that agents start by themselves for the person's terminals. */
  'server/background': reads(Nothing, z.array(BackgroundServer)),
  /** Begins or ends the watching of an agent's, or of all. The choice lasts. */
  'server/watch': changes(z.object({ agent: z.string().optional(), watch: z.boolean() }), Nothing),
  /** Tries each server that the config names. `trouble` is null for one that answers. */
  'server/list': reads(
    Nothing,
    z.array(z.object({ name: z.string(), socket: z.string(), trouble: z.string().nullable() })),
  ),
};
