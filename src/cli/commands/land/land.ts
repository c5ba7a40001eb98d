/** The client's side of landings. The supervisor does the work, so this may be killed at any time. */
import { setMaxListeners } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { CutOff } from '../../../api/connection.ts';
import { acrossCrashes, recordOf, until, waitsForResume } from '../../../client/until.ts';
import { isUnderWay, type LandResult, type LandWishes, setbackOf } from '../../../model/landing.ts';
import { describeProgress } from '../../../model/landing-wording.ts';
import type { SessionRecord } from '../../../model/overview.ts';
import { describeError, Problem } from '../../../model/problem.ts';
import type { Session } from '../../../model/session.ts';
import { cleanLine } from '../../../terminal/clean.ts';
import { EXIT, warn } from '../../core/output.ts';
import type { Target } from '../../core/several.ts';
import { INTERRUPTED, type Report, refusalOf, reportOf } from './report.ts';

/** How long the overview may lag behind an answer, as a host's does. */
const OVERVIEW_WAIT_MS = 5000;

export async function landAll(
  targets: Target[],
  wishes: LandWishes,
  { wait }: { wait: boolean },
): Promise<Report[]> {
  // The landings go on without a reader of their progress.
  process.stderr.on('error', () => {});
  const interrupt = new AbortController();
  setMaxListeners(targets.length, interrupt.signal);
  process.on('SIGINT', () => {
    if (interrupt.signal.aborted) process.exit(INTERRUPTED);
    warn('Cancelling what has not landed yet. Ctrl+C again leaves without waiting.');
    interrupt.abort();
  });

  const reports: (Report | Promise<Report>)[] = [];
  // One after the other, so that they join the queue in the order given.
  for (const target of targets) {
    const { session } = target.record;
    try {
      if (session.landed && session.worktree?.removed && !isUnderWay(session.landing)) {
        reports.push(reportOf(session, { outcome: 'landed', commit: session.landed.commit, reason: null }));
      } else if (interrupt.signal.aborted) {
        reports.push(
          reportOf(session, { outcome: 'cancelled', commit: null, reason: 'Not landed: you cancelled it.' }),
        );
      } else {
        const id = await startOrJoin(target, wishes);
        reports.push(
          wait
            ? follow(target, id, interrupt.signal).catch((error) => lostSightOf(session, error))
            : queued(session),
        );
      }
    } catch (error) {
      reports.push(refusalOf(session, error));
    }
  }
  const ended = await Promise.all(reports);
  return ended.map((report) =>
    interrupt.signal.aborted && report.outcome === 'cancelled'
      ? { ...report, exitCode: INTERRUPTED }
      : report,
  );
}

export function cancelAll(targets: Target[]): Promise<Report[]> {
  return Promise.all(
    targets.map(async ({ source, record: { session } }): Promise<Report> => {
      const reason = describeCancelling(session);
      return source.call('land/cancel', { session: session.id }).then(
        () => ({ session, outcome: 'cancelled', commit: null, reason, exitCode: EXIT.done }),
        (error) => refusalOf(session, error),
      );
    }),
  );
}

function describeCancelling({ landing }: Session): string {
  if (isUnderWay(landing)) return 'Its landing is cancelled.';
  return setbackOf(landing)
    ? 'Its stopped landing is dismissed, and its work is kept.'
    : 'It is not being landed.';
}

/** The same command again waits for the landing that it began. */
async function startOrJoin({ source, record: { session } }: Target, wishes: LandWishes): Promise<string> {
  const { landing } = session;
  const given = Object.entries(wishes).filter(([, value]) => value !== undefined);
  const isSame = isDeepStrictEqual(landing?.wishes, { ...landing?.wishes, ...Object.fromEntries(given) });
  if (landing && isUnderWay(landing) && isSame) return landing.id;
  return (await source.call('land/start', { session: session.id, wishes })).id;
}

function queued(session: Session): Report {
  const reason = `Queued. \`reeve wait ${session.id}\` waits for it.`;
  return { session, outcome: 'queued', commit: null, reason, exitCode: EXIT.done };
}

function lostSightOf(session: Session, error: unknown): Report {
  if (!(error instanceof CutOff || (error instanceof Problem && error.code === 'unreachable')))
    return refusalOf(session, error);
  const reason = `${describeError(error)} It stays in the queue, and \`reeve land ${session.id}\` waits for it again.`;
  return { ...queued(session), reason, exitCode: EXIT.failed };
}

async function follow(target: Target, id: string, interrupt: AbortSignal): Promise<Report> {
  const { source, record } = target;
  const { id: session, name } = record.session;
  // One that is past cancelling ends by itself.
  const cancel = () => void source.call('land/cancel', { session }).catch(() => {});
  if (interrupt.aborted) cancel();
  else interrupt.addEventListener('abort', cancel);

  let said = '';
  function isHeldUp(now: SessionRecord): boolean {
    const { landing } = now.session;
    if (landing?.id !== id || !isUnderWay(landing)) return false;
    const progress = describeProgress(landing);
    if (progress !== said) process.stderr.write(`${cleanLine(`${name}: ${progress}`)}\n`);
    said = progress;
    return now.requests.length > 0 || waitsForResume(now);
  }

  const watching = new AbortController();
  const heldUp = until(source, session, isHeldUp, undefined, watching.signal);
  const end = await Promise.race([untilEnded(target), heldUp]).finally(() => {
    watching.abort();
    interrupt.removeEventListener('abort', cancel);
  });
  if (!end || 'session' in end) return needsYou(end ?? recordOf(source, session));
  const isKnown = ({ session: { landed } }: SessionRecord) =>
    end.outcome !== 'landed' || landed?.commit === end.commit;
  const latest = await until(source, session, isKnown, OVERVIEW_WAIT_MS).catch(() => null);
  return reportOf((latest ?? record).session, end);
}

function needsYou({ session, requests: [request] }: SessionRecord): Report {
  const cause = request
    ? `It waits for your answer: ${request.summary} (request ${request.id}).`
    : 'Its work was paused with the supervisor, and `reeve resume --all` takes that up.';
  const reason = `${cause} It still lands when its work is done.`;
  return { session, outcome: 'needs-you', commit: null, reason, exitCode: EXIT.needsPerson };
}

function untilEnded({ source, record }: Target): Promise<LandResult> {
  return acrossCrashes(() => source.call('land/wait', { session: record.session.id }));
}
