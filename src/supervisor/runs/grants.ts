import type { GrantDraft } from '../../model/grant.ts';
import { describeError, refuse } from '../../model/problem.ts';
import type { Run } from '../../model/run.ts';
import { toGrant } from '../grants/from-draft.ts';

interface Circumstances {
  session: string;
  dir: string;
  now: number;
  deadline: number;
  newId(): string;
}

/** The grants of an attempt. One that the run had before is the same grant, with what is left of it. */
export function grantsOfRun(
  drafts: GrantDraft[],
  earlier: Run['grants'],
  around: Circumstances,
): Run['grants'] {
  const { session, dir, now, deadline, newId } = around;
  const given = drafts.map((draft, index) => {
    try {
      if ((draft.dir ?? draft.repo ?? draft.session) !== undefined)
        refuse(
          'scope',
          "a task's grants are for its own session. Leave out the dir, the repo and the session.",
        );
      if (draft.always) refuse('always', "a task's grants end with its run. Leave this out.");
      if (drafts.slice(0, index).some((other) => coversAlike(other, draft)))
        refuse('cover', 'this repeats an earlier grant. Remove one.');
      const expiry =
        draft.forMs === undefined && draft.expiresAt === undefined ? { expiresAt: deadline } : {};
      const known = earlier.find((entry) => coversAlike(entry.draft, draft));
      if (known && JSON.stringify(known.draft) !== JSON.stringify(draft))
        refuse(
          'id',
          'the run had this grant on other terms, and it is never refilled. Put it back as it was.',
        );
      const grant = known?.grant ?? toGrant({ ...draft, ...expiry, session }, { id: newId(), dir, now });
      return { draft, grant: { ...grant, ...expiry }, inTask: true };
    } catch (error) {
      return refuse(`grant ${index + 1}`, describeError(error));
    }
  });
  const dropped = earlier.filter(({ grant }) => !given.some((entry) => entry.grant.id === grant.id));
  return [...given, ...dropped.map((entry) => ({ ...entry, inTask: false }))];
}

function coversAlike(a: GrantDraft, b: GrantDraft): boolean {
  return JSON.stringify(a.cover) === JSON.stringify(b.cover) && Boolean(a.deny) === Boolean(b.deny);
}
