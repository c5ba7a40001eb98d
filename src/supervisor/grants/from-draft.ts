/** Turns a draft into a grant, or refuses it with the field and the reason. */
import type { Cover, Grant, GrantDraft } from '../../model/grant.ts';
import { LIMITS } from '../../model/limits.ts';
import { refuse } from '../../model/problem.ts';
import { parses } from '../../system/shell-syntax.ts';
import { pinFiles } from '../runtime/pins.ts';
import { wordsOf } from './policy/match.ts';
import { whyNotDelegated } from './policy/parts.ts';
import { callsReeve, onlyLaunches } from './policy/programs.ts';

/** `dir` is the draft's directory, or its session's, with links resolved. */
export function toGrant(
  draft: GrantDraft,
  { id, dir, now }: { id: string; dir: string; now: number },
): Grant {
  const { cover, deny = false, pins = [], session = null, name = null } = draft;
  checkCover(cover, deny);
  const expiresAt = expiryOf(draft, now);
  const uses = usesOf(draft);
  if (deny && pins.length > 0)
    refuse('pin', 'a deny grant takes no pins, as editing the file would lift it.');
  return {
    id,
    name,
    deny,
    cover,
    session,
    dir,
    expiresAt,
    uses,
    usesLeft: uses,
    pins: pinFiles(pins, dir),
    file: null,
    createdAt: now,
    ended: null,
  };
}

export function checkCover(cover: Cover, deny: boolean): void {
  switch (cover.type) {
    case 'command':
    case 'prefix': {
      if (!parses(cover.command))
        refuse('command', 'this does not parse as a shell command. Check its quotes.');
      if (!deny && callsReeve(cover.command)) refuse('command', 'a call of reeve is never granted.');
      if (cover.type === 'command') break;
      const words =
        wordsOf(cover) ??
        refuse('prefix', 'this must be the plain words of one command. Grant the exact command instead.');
      if (!deny && onlyLaunches(words)) {
        refuse(
          'prefix',
          `\`${cover.command}\` would run anything that follows it. Add the program or script, or grant the exact command.`,
        );
      }
      break;
    }
    case 'tool':
      if (/^(bash|shell|exec(_command)?|edit|write|apply_patch)$/i.test(cover.tool)) {
        refuse('tool', 'commands and edits are not asked about as tools. Cover a command or a glob instead.');
      }
      break;
    case 'edit':
      if (/(^|\/)\.\.(\/|$)|^[!~]/.test(cover.glob))
        refuse('edit', 'a glob is relative to the directory, or a whole path, with no "..", "~" or "!".');
      break;
    case 'answer':
    case 'pick': {
      if (deny) refuse('deny', 'a question cannot be denied by a grant. Give it an answer instead.');
      const why = whyNotDelegated({ text: cover.question ?? '', secret: false });
      if (why) refuse('question', `${why}, so it always goes to you.`);
      break;
    }
  }
}

function expiryOf({ forMs, expiresAt }: GrantDraft, now: number): number {
  if (forMs !== undefined && expiresAt !== undefined)
    refuse('for', 'give either a duration or a time of expiry, not both.');
  const expiry =
    expiresAt ?? now + (forMs ?? refuse('for', 'a grant needs an expiry. Give a duration, such as 2h.'));
  const field = expiresAt === undefined ? 'for' : 'expires';
  if (!(expiry > now)) refuse(field, 'it would have expired already. Give a time in the future.');
  if (expiry > now + LIMITS.grantDays * 86_400_000)
    refuse(field, `a grant lasts at most ${LIMITS.grantDays} days. Give an earlier time.`);
  return Math.floor(expiry);
}

function usesOf({ deny, uses }: GrantDraft): number | null {
  if (deny) return uses === undefined ? null : refuse('uses', 'a deny grant has no use count. Leave it out.');
  if (uses !== undefined && Number.isInteger(uses) && uses >= 1 && uses <= LIMITS.grantUses) return uses;
  return refuse('uses', `a grant needs a number of uses, from 1 to ${LIMITS.grantUses}.`);
}
