import { z } from 'zod';
import { Id, Time } from './marks.ts';

const Text = z.string().min(1).max(20_000);

export const Cover = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('command'), command: Text }),
  /** Whole words, followed by any plain arguments. `git add && git commit` is two prefixes in one grant. */
  z.strictObject({ type: z.literal('prefix'), command: Text }),
  z.strictObject({ type: z.literal('edit'), glob: Text }),
  z.strictObject({ type: z.literal('tool'), tool: Text }),
  /** A host that a confined command may reach. `*.example.com` covers those below it. */
  z.strictObject({ type: z.literal('domain'), domain: Text }),
  z.strictObject({ type: z.literal('answer'), question: Text, answer: Text }),
  /** A separate model call picks one of the answers, from the facts alone. */
  z.strictObject({
    type: z.literal('pick'),
    question: Text.optional(),
    answers: z.array(Text).min(1).max(50),
    facts: z.array(Text).min(1).max(50),
  }),
]);
export type Cover = z.infer<typeof Cover>;

/** A grant as a person asks for it. The supervisor checks it, and names the field at fault. */
export const GrantDraft = z.strictObject({
  deny: z.boolean().optional(),
  cover: Cover,
  session: Id.optional(),
  /** Absolute, or starting with `~`. */
  dir: z.string().optional(),
  /** As `dir`, for the whole repository that it is in: its subfolders and its worktrees. */
  repo: z.string().optional(),
  /** A standing grant, with no expiry and no count. */
  always: z.boolean().optional(),
  forMs: z.number().optional(),
  /** As a file has it, and so by the supervisor's own clock. */
  expiresAt: z.number().optional(),
  uses: z.number().optional(),
  /** Relative to the directory, or absolute. */
  pins: z.array(z.string()).max(50).optional(),
  name: z.string().max(200).optional(),
});
export type GrantDraft = z.infer<typeof GrantDraft>;

export const FileVersion = z.object({ path: z.string(), sha256: z.string() });
export type FileVersion = z.infer<typeof FileVersion>;

export const Grant = z.object({
  id: Id,
  name: z.string().nullable(),
  deny: z.boolean(),
  cover: Cover,
  /** Null covers every session in `dir`. */
  session: Id.nullable(),
  /** With links resolved. For a session's grant, that session's directory. */
  dir: z.string(),
  /** The same as `dir`, if that stands for a whole repository: its subfolders and its worktrees. */
  repo: z.string().optional(),
  /** A standing grant. Its expiry is `NEVER`, which older clients can read. */
  always: z.boolean().optional(),
  expiresAt: Time,
  /** Both null for a deny grant, and for a standing one. */
  uses: z.number().nullable(),
  usesLeft: z.number().nullable(),
  /** A relative path is a file in each working tree of `repo`. */
  pins: z.array(z.object({ path: z.string(), sha256: z.string() })),
  /** The file that it was loaded from. */
  file: z.string().nullable(),
  /** That file as the person loaded it with `--follow`. At a change an allow grant lapses, and a deny grant stays. */
  followed: FileVersion.extend({ changedAt: Time.optional() }).optional(),
  /** The goal with which it ends. */
  goal: Id.optional(),
  createdAt: Time,
  /** It stands in for one that cannot be read from the store, of which only its id, kind and expiry are known. */
  unreadable: z.boolean().optional(),
  ended: z
    .object({
      how: z.enum(['revoked', 'lapsed']),
      why: z.string(),
      at: Time,
      /** It ended with an attempt at a run, and the next attempt puts it back in force. */
      withRun: z.boolean().optional(),
      /** It ended with its goal, and extending that puts it back in force. */
      withGoal: z.boolean().optional(),
      /** Its followed file changed, and loading that again puts it back in force if it is still there. */
      withFile: z.boolean().optional(),
    })
    .nullable(),
});
export type Grant = z.infer<typeof Grant>;

export const NEVER = Date.UTC(9999, 0);

/** What `grant/always` would grant for an open request. */
export const GrantOffer = z.object({
  /** One standing grant each. Empty if there is no offer. */
  covers: z.array(Cover),
  repo: z.string(),
  /** How many requests that they cover the person has approved by hand, in this repository. */
  approvedBefore: z.number(),
  /** The other open requests that they would answer. */
  waiting: z.array(Id),
  /** Without covers, it completes "No standing grant is offered, as …". Not yet cleaned. */
  whyNot: z.string().optional(),
});
export type GrantOffer = z.infer<typeof GrantOffer>;

/** A standing grant that the ledger speaks for. */
export const GrantSuggestion = z.object({
  cover: Cover,
  repo: z.string(),
  /** The requests that the person has approved by hand, and that it would have saved them. */
  saved: z.number(),
});
export type GrantSuggestion = z.infer<typeof GrantSuggestion>;

/** When it expires. A standing grant has no such time until it is ended. */
export function lastMomentOf({ always, ended, expiresAt }: Grant): number {
  return always && ended ? ended.at : expiresAt;
}

/** The commands of a prefix. Where there are quotes, a `&&` may be part of a word. */
export function prefixesIn(command: string): string[] {
  return /['"\\]/.test(command) ? [command] : command.split('&&').map((prefix) => prefix.trim());
}

export type GrantState = 'active' | 'expired' | 'used-up' | 'revoked' | 'lapsed';

export function grantState({ ended, expiresAt, usesLeft }: Grant, now: number): GrantState {
  if (ended) return ended.how;
  if (usesLeft === 0) return 'used-up';
  return now < expiresAt ? 'active' : 'expired';
}

export function activeDenials(grants: readonly Grant[], now: number): Grant[] {
  return grants.filter((grant) => grant.deny && grantState(grant, now) === 'active');
}

export function describeUnreadableDenial(id: string): string {
  return `The deny grant ${id} cannot be read, so only you approve commands, edits and tools. Add it again, then run \`reeve grant revoke ${id}\`.`;
}

/** One line, not yet cleaned. */
export function describeCover(cover: Cover): string {
  switch (cover.type) {
    case 'command':
      return `run ${cover.command}`;
    case 'prefix':
      return `run ${prefixesIn(cover.command).join(' … and ')} …`;
    case 'edit':
      return `edit ${cover.glob}`;
    case 'tool':
      return `use ${cover.tool}`;
    case 'domain':
      return `reach ${cover.domain}`;
    case 'answer':
      return `answer "${cover.question}" with ${cover.answer}`;
    case 'pick':
      return `answer ${cover.question ? `"${cover.question}"` : 'questions'} with one of: ${cover.answers.join(', ')}`;
  }
}

/** What a person should know before they grant it. */
export function consequencesOf({ cover, deny }: Pick<GrantDraft, 'cover' | 'deny'>): string[] {
  if (deny)
    return [
      'It holds with full access too. It guards against accidents: what a script or an alias does is not seen.',
    ];
  switch (cover.type) {
    case 'command':
    case 'prefix':
      return [
        "An approved command may run outside the agent's sandbox, with your rights, just as if you had approved it yourself.",
        "A command that runs the project's code runs whatever the agent wrote there. A pin guards only the file pinned.",
        ...(cover.type === 'prefix'
          ? ['Any further arguments pass too, whatever they make the command do.']
          : []),
      ];
    case 'edit':
      return [
        "The agent may write anything to these files, and delete them. Edits to .git and to Reeve's or an agent's settings are still asked.",
      ];
    case 'tool':
      return ['The agent may call this tool with any input.'];
    case 'domain':
      return ['A confined command may send that host anything that it can read.'];
    case 'answer':
      return ['The agent takes this answer for yours.'];
    case 'pick':
      return [
        'A model picks the answer from your facts, and may pick wrongly. The agent takes it for yours.',
      ];
  }
}
