import type { Item } from '../../model/item.ts';
import type { CallProof } from '../../store/calls.ts';
import type { Store } from '../../store/store.ts';
import type { Step } from '../step/step.ts';
import type { Transcripts } from './transcripts.ts';

/** Writes all of a step or none of it, and returns its items as they were saved. */
export function saveStep(store: Store, transcripts: Transcripts, step: Step, proof?: CallProof): Item[] {
  const { session, changes, spendings, around } = step;
  const holdsPromise = step.run || changes.some(({ type }) => type !== 'session-changed');
  return store.transaction(holdsPromise ? 'power-loss' : 'crash', () => {
    if (changes.length > 0) store.records.save(session, changes);
    if (step.fingerprints) store.fingerprints.save(session.id, step.fingerprints);
    for (const grant of step.uses) store.grants.use(grant, around.now);
    for (const goal of step.archivedGoals) store.goals.archive(session.id, goal);
    if (step.run) store.runs.save(step.run);
    if (step.ended) store.runs.noteTurn(session.id, step.ended);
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
    return step.items.map((item) => transcripts.write(session.id, item));
  });
}
