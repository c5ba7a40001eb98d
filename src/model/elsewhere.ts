/** Conversations that Reeve does not drive, or not yet. */
import { z } from 'zod';
import { Id, Time } from './marks.ts';

/** As an agent has it stored. No text in it has been cleaned. */
export const Conversation = z.object({
  agentSessionId: z.string(),
  title: z.string(),
  cwd: z.string(),
  updatedAt: Time,
});
export type Conversation = z.infer<typeof Conversation>;

export const Importable = Conversation.extend({
  /** An agent, or a profile with an account of its own. */
  agent: z.string(),
  /** The id of the session that has it already. */
  session: Id.nullable(),
});
export type Importable = z.infer<typeof Importable>;

const common = z.object({
  /** Completes "it runs in …". Not yet cleaned. */
  where: z.string(),
});

export const Elsewhere = z.discriminatedUnion('how', [
  /** Reeve only waits until that process has ended, and then catches up. */
  common.extend({
    how: z.literal('process'),
    /** The client that is starting the vendor's interface, which keeps the session until it ends. */
    holder: z.object({ pid: z.number(), startTime: z.string() }).optional(),
    /** The id of the last stored item that the transcript has. */
    readUpTo: z.string().nullable(),
  }),
  /** In the person's own server, to which Reeve is one more client. */
  common.extend({ how: z.literal('server'), socket: z.string() }),
  /** In the person's own terminal, from which hooks report. */
  common.extend({
    how: z.literal('hooks'),
    process: z.object({ pid: z.number(), startTime: z.string() }).optional(),
    pane: z.object({ socket: z.string(), id: z.string() }).optional(),
  }),
]);
export type Elsewhere = z.infer<typeof Elsewhere>;

/** A watched conversation can take no turn from Reeve just now. Without a `reason`, that passes by itself. */
export const NotReady = z.object({ reason: z.string().nullable() });
export type NotReady = z.infer<typeof NotReady>;

/** The server that an agent starts by itself for the sessions in the person's terminals. */
export const BackgroundServer = z.object({
  agent: z.string(),
  /** `offered` until the person has chosen. */
  choice: z.enum(['offered', 'watched', 'ignored']),
  /** Its socket exists. */
  isThere: z.boolean(),
});
export type BackgroundServer = z.infer<typeof BackgroundServer>;

export type TmuxPane = NonNullable<Extract<Elsewhere, { how: 'hooks' }>['pane']>;

interface Placed {
  name: string;
  elsewhere?: Elsewhere | null;
}

interface Abilities {
  /** It takes the person's messages, interrupts and compactions. */
  driven: boolean;
  /** Reeve hears how its turns end, and can begin the next. It can stop one, at the latest at its next tool call. */
  continued: boolean;
  /** What it costs is heard of, if its agent reports that at all. */
  cost: boolean;
}

const ABILITIES: Record<Elsewhere['how'] | 'own', Abilities> = {
  own: { driven: true, continued: true, cost: true },
  server: { driven: true, continued: true, cost: true },
  hooks: { driven: false, continued: true, cost: false },
  process: { driven: false, continued: false, cost: false },
};

/** What Reeve's connection to a session can do, given where that runs. */
export function abilitiesOf({ elsewhere }: Pick<Placed, 'elsewhere'>): Abilities {
  return ABILITIES[elsewhere?.how ?? 'own'];
}

/** Why it cannot be sent to, interrupted or compacted from Reeve. */
export function whyNotDriven(session: Placed): string | null {
  if (abilitiesOf(session).driven) return null;
  return `${session.name} runs in ${session.elsewhere?.where}. Do that there, or end it there and Reeve takes over.`;
}

/** Why it cannot work on a goal. */
export function whyNotContinued(session: Placed): string | null {
  return abilitiesOf(session).continued ? null : whyNotDriven(session);
}

/** What a goal must do without, where the session runs. */
export function goalCaveatOf(session: Placed): string | null {
  if (!session.elsewhere) return null;
  const { where } = session.elsewhere;
  return abilitiesOf(session).driven
    ? `In ${where}, budgets and watchdogs stop this goal's turns as usual, but Reeve does not compact or use a fallback.`
    : `In ${where}, budgets and limits stop a turn only before or after a tool call: Reeve cannot end a running command or a stalled model. Nor does it compact, recover a browser, resume after a usage limit or use a fallback there.`;
}

/** Why Reeve cannot change its settings, review it or hand it over. */
export function whyNotOwned(session: Placed): string | null {
  const { name, elsewhere } = session;
  return (
    whyNotDriven(session) ??
    (elsewhere ? `${name} belongs to ${elsewhere.where}. Do that there, or fork it.` : null)
  );
}

/** The vendor's own interface. `environment` goes on top of the client's. */
export const Interface = z.object({
  executable: z.string(),
  args: z.array(z.string()),
  cwd: z.string(),
  environment: z.record(z.string(), z.string()),
});
export type Interface = z.infer<typeof Interface>;
