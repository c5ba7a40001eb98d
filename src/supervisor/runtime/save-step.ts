import { AGENT_WORK, busyWith } from '../../model/busy.ts';
import type { Item } from '../../model/item.ts';
import { pastLanding } from '../../model/report.ts';
import type { FullRecord } from '../../model/run.ts';
import type { CallProof } from '../../store/calls.ts';
import type { Step } from '../step/step.ts';
import type { JobKind } from './job.ts';
import type { Services } from './live-session.ts';
import { dueJobs } from './reconciler.ts';

export function hasSomethingToSave({ record, before, items, revokedGrants, fingerprints }: Step): boolean {
  return record !== before || items.length + revokedGrants.length > 0 || fingerprints !== undefined;
}

/** Writes all of a step or none of it, and returns its items as they were saved. */
export function saveStep(
  step: Step,
  { store, transcripts }: Services,
  jobs: JobKind[],
  proof?: CallProof,
): Item[] {
  const { record, before, session, changes, spendings, revokedGrants, around } = step;
  const movesRun = record.run !== before.run;
  const holdsPromise =
    movesRun ||
    session.children?.awaited !== before.session.children?.awaited ||
    session.untold !== before.session.untold ||
    session.rewinding !== before.session.rewinding ||
    session.landing?.phase !== before.session.landing?.phase ||
    session.reviewRounds !== before.session.reviewRounds ||
    revokedGrants.length > 0 ||
    changes.some(({ type }) => type !== 'session-changed');
  return store.transaction(holdsPromise ? 'power-loss' : 'crash', () => {
    if (record !== before) store.records.save(session, changes, isDormant(record, jobs));
    if (step.fingerprints) store.fingerprints.save(session.id, step.fingerprints);
    for (const grant of step.uses) store.grants.use(grant, around.now);
    for (const grant of revokedGrants) store.grants.end(grant);
    for (const goal of step.archivedGoals) store.goals.archive(session.id, goal);
    if (movesRun && record.run) store.runs.save(record.run);
    if (step.landed)
      store.landings.add(pastLanding(session, step.landed, before.session.landing?.tested?.from));
    if (step.receipt) store.runs.close(step.receipt);
    if (step.ended) store.runs.noteTurn(session.id, step.ended);
    for (const turn of step.turns.values()) store.turns.save(session.id, turn);
    for (const entry of step.decisions) store.ledger.append(entry);
    for (const { counter, total, growth } of spendings) {
      store.spending.saveCounter(session.id, counter, total);
      store.spending.addToDay(around.now, growth);
    }
    const touchesTurn = changes.some(
      (change) =>
        change.type === 'session-changed' && ('turnSpent' in change.fields || 'context' in change.fields),
    );
    const isOfThisTurn = !session.turn || session.turn.startedAt === session.turnSpent?.startedAt;
    if (touchesTurn && isOfThisTurn && session.turnSpent) {
      store.spending.saveTurn(session.id, { ...session.turnSpent, context: session.context });
    }
    for (const { id, status } of step.items) {
      if (status !== 'running') store.ledger.noteOutcome(session.id, id, status);
    }
    if (proof) store.calls.save(proof, around.now);
    return step.items.map((item) => transcripts.write(session.id, item, before.session.turn?.id));
  });
}

/** A new supervisor has nothing to do for such a session, and leaves it in the store until it is asked for. */
function isDormant(record: FullRecord, jobs: JobKind[]): boolean {
  const { state, link, elsewhere, suspended, pausedWork, archived } = record.session;
  const isLetGo = link === 'stopped' || (link === 'closed' && (state === 'idle' || archived === true));
  const hasLooseEnds =
    busyWith(record, ...AGENT_WORK, 'request', 'rewind', 'landing', 'review') ||
    record.outbox.length > 0 ||
    elsewhere ||
    pausedWork;
  if (!isLetGo || hasLooseEnds || suspended) return false;
  return [...dueJobs(jobs, record).values()].every(({ canWait }) => canWait);
}
