/** What the end of a supervisor means for a session. */
import { describeTasks } from './background.ts';
import { AGENT_WORK, busyWith } from './busy.ts';
import { describeFew, plural } from './format.ts';
import { isPursued } from './goal.ts';
import { hostOf } from './host.ts';
import type { SessionRecord } from './overview.ts';
import { isUnderReview } from './review-rounds.ts';
import type { FullRecord } from './run.ts';

const WORK = ['blocking-request', ...AGENT_WORK, 'sent-message', 'background'] as const;

/** The agent's process ends with the supervisor. One that runs elsewhere is only watched. */
export function endsWithSupervisor({ session }: SessionRecord): boolean {
  return !session.capabilities.survivesCrash && !session.elsewhere;
}

/** What of it a restart would cut short. */
export function workAtStake(record: SessionRecord): (typeof WORK)[number] | 'person-command' | undefined {
  return agentWorkAtStake(record) ?? busyWith(record, 'person-command');
}

function agentWorkAtStake(record: SessionRecord): (typeof WORK)[number] | undefined {
  if (endsWithSupervisor(record)) return busyWith(record, ...WORK);
  const { capabilities, elsewhere, turn } = record.session;
  return capabilities.backgroundSurvivesCrash || elsewhere || turn
    ? undefined
    : busyWith(record, 'background');
}

/** Whether it comes to rest without the person. */
export function restsByItself(record: SessionRecord): boolean {
  const work = workAtStake(record);
  return work !== 'blocking-request' && work !== 'background' && work !== 'person-command';
}

export function describeWorkAtStake(record: SessionRecord): string {
  const { name, background = [] } = record.session;
  const work = workAtStake(record);
  if (work === 'blocking-request') return `${name} (needs your answer)`;
  if (work === 'person-command') return `${name} (runs a command of yours)`;
  return `${name} (${work === 'background' ? `has ${describeTasks(background)} in the background` : 'at work'})`;
}

/** Whether the next supervisor would set it to work unasked. */
export function goesOnByItself(record: FullRecord): boolean {
  return hasGoalOrRun(record) || busyWith(record, 'queued-message', 'limit-reset', 'review') !== undefined;
}

/** One that is neither paused nor over. */
export function hasGoalOrRun({ session: { goal }, run }: FullRecord): boolean {
  return Boolean((goal && isPursued(goal)) || (run && !run.ending));
}

/** What a shutdown has paused, and `resume --all` would take up. */
export function pausedParts({ session, outbox }: SessionRecord) {
  const { pausedWork, turn, lastTurn, goal, link, failure } = session;
  const isUnfinished = lastTurn?.status === 'interrupted' || (lastTurn?.cause === 'usage-limit' && failure);
  const isCut = turn ? turn.cutByShutdown : lastTurn?.cutByShutdown && isUnfinished;
  return {
    run: pausedWork?.run,
    review: Boolean(pausedWork?.review) && isUnderReview(session.reviewRounds),
    goal: Boolean(pausedWork && goal?.state === 'paused' && goal.pausedByShutdown),
    turn: Boolean(pausedWork?.turn && isCut && link !== 'stopped'),
    messages: outbox.filter(
      ({ id, delivery }) => pausedWork?.messages.includes(id) && (delivery === 'held' || delivery === 'sent'),
    ),
  };
}

/** Those that wait for `resume --all`. What a signal has cut of a goal or a run goes on by itself. */
export function pausedUntilResumed(records: readonly SessionRecord[]): SessionRecord[] {
  return records.filter(({ session: { pausedWork } }) => pausedWork && !pausedWork.goesOn);
}

export function describePausedSessions(records: SessionRecord[]): string {
  return `Paused when the supervisor stopped: ${describeFew(records.map(({ session }) => session.name))}.`;
}

/** A line for each machine that has any of these paused sessions. */
export function adviseResumingAll(paused: SessionRecord[]): string[] {
  return [...new Set(paused.map(({ session }) => hostOf(session.id)))].map((host) => {
    const there = paused.filter(({ session }) => hostOf(session.id) === host);
    return `${describePausedSessions(there)} \`reeve resume --all${host ? ` --host ${host}` : ''}\` takes that up.`;
  });
}

/** Empty if nothing of it is paused. */
export function describePausedWork(record: SessionRecord): string {
  const { run, goal, turn, review, messages } = pausedParts(record);
  const ofRun = record.session.task ? 'its task' : `run ${run}`;
  const main = run ? ofRun : goal ? 'its goal' : turn && 'its turn';
  return [main, review && 'its review', messages.length > 0 && plural(messages.length, 'message')]
    .filter(Boolean)
    .join(' and ');
}
