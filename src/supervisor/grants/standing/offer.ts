/** What "approve, and always in this repository" would grant for an open request. */
import { type Cover, type Grant, type GrantOffer, NEVER } from '../../../model/grant.ts';
import type { Request } from '../../../model/request.ts';
import type { Session } from '../../../model/session.ts';
import { inSlices } from '../../../system/in-slices.ts';
import type { Supervisor } from '../../runtime/supervisor.ts';
import type { GrantSnapshot, Origin } from '../../step/surroundings.ts';
import { grantedAt, isCovered, judge, judgeByDenials } from '../policy/judge.ts';
import { partsOf } from '../policy/parts.ts';
import { asSeenFrom } from '../policy/scope.ts';
import { narrowestCovers } from './narrowest.ts';
import type { History, Past, PastDecisions } from './past-decisions.ts';

export function standingGrant(cover: Cover, repo: string, { id, now }: { id: string; now: number }): Grant {
  const scope = { session: null, dir: repo, repo };
  const terms = { always: true, expiresAt: NEVER, uses: null, usesLeft: null, pins: [] };
  return { id, name: null, deny: false, cover, ...scope, ...terms, file: null, createdAt: now, ended: null };
}

/** The offer without its counts, which take a while. A text completes "No standing grant is offered, as …". */
export function coversOffered(supervisor: Supervisor, request: Request) {
  const runner = supervisor.runner(request.session);
  const [{ session }, origin] = [runner.record, runner.origin()];
  const snapshot = supervisor.grants.snapshot();
  return { covers: coversFor(request, session, origin, snapshot), repo: origin.firstRepo, origin, snapshot };
}

export async function offerFor(
  supervisor: Supervisor,
  history: PastDecisions,
  request: Request,
): Promise<GrantOffer> {
  const { covers, repo, origin, snapshot } = coversOffered(supervisor, request);
  if (typeof covers === 'string') return { covers: [], repo, approvedBefore: 0, waiting: [], whyNot: covers };

  const offered = covers.map((cover, index) =>
    standingGrant(cover, repo, { id: `offer-${index}`, now: snapshot.now }),
  );
  const after = { ...snapshot, grants: [...snapshot.grants, ...offered] };
  const waiting = supervisor.runners.awake().flatMap(({ record: { session: asker, requests } }) => {
    const others = requests.filter(({ id, kind }) => id !== request.id && kind === request.kind);
    if (others.length === 0 || asker.mode?.plan || (asker.repo ?? repo) !== repo) return [];
    const from = supervisor.runner(asker.id).origin();
    return others.filter((other) => judge(other, from, after).type === 'decided').map(({ id }) => id);
  });
  const approvedBefore = await countApprovals(await history.in(repo), offered, origin, snapshot);
  return { covers, repo, approvedBefore, waiting };
}

function coversFor(
  request: Request,
  session: Session,
  origin: Origin,
  snapshot: GrantSnapshot,
): Cover[] | string {
  const { parts, forPerson } = partsOf(request, origin);
  if (forPerson) return forPerson;
  if (origin.repo === null) return `the session's directory is no longer in ${origin.firstRepo}`;
  if (snapshot.paused) return 'grants are paused';
  if (session.mode?.plan) return 'no grant approves anything in plan mode';
  if (judgeByDenials(request, origin, snapshot)) return 'a deny grant may forbid it';
  return narrowestCovers(request, parts, grantedAt(origin, snapshot));
}

/** Of the requests that the offer has a share in, and that the grants there are would complete. */
async function countApprovals(
  { pasts, origin: main }: History,
  offered: Grant[],
  origin: Origin,
  snapshot: GrantSnapshot,
): Promise<number> {
  const grants = offered.flatMap((grant) => asSeenFrom(grant, origin));
  const isGranted = grantedAt(origin, snapshot);
  // Most commands are ruled out by this, and never parsed.
  const programs = grants.flatMap(({ cover }) => ('command' in cover ? cover.command.split(' ', 1) : []));
  const candidates = pasts.filter(
    ({ content }) =>
      content.kind !== 'command' || programs.some((program) => content.command.includes(program)),
  );
  function wouldBeSaved({ content, parts: partsOfPast }: Past): boolean {
    const { parts, forPerson } = partsOfPast(main);
    if (forPerson) return false;
    if (content.kind === 'command' && isCovered(grants, { type: 'text', text: content.command })) return true;
    const rest = parts.filter((part) => !isCovered(grants, part));
    return rest.length < parts.length && rest.every(isGranted);
  }
  let count = 0;
  for await (const past of inSlices(candidates)) if (wouldBeSaved(past)) count += past.approved;
  return count;
}
