/** An archived session is at rest. Whatever ends that rest, or calls for the person, brings it back. */

import { whyNotArchivable } from '../../model/archive.ts';
import { Problem } from '../../model/problem.ts';
import { closeIfIdle } from '../step/link.ts';
import type { Policy, Step } from '../step/step.ts';

export function setArchived(step: Step, archived: boolean): void {
  if (archived === Boolean(step.session.archived)) return;
  const why = archived && whyInSight(step);
  if (why) throw new Problem('conflict', why);
  step.update({ archived });
  if (archived) closeIfIdle(step);
}

export const archivePolicy: Policy = { decide: comeBackIfStirred, afterAdvance: comeBackIfStirred };

function comeBackIfStirred(step: Step): void {
  const { session, outbox, before } = step;
  if (!session.archived) return;
  const hasNewMessage = outbox.some(({ id }) => !before.outbox.some((known) => known.id === id));
  const hasNewFailure = session.failure !== null && session.failure !== before.session.failure;
  if (hasNewMessage || hasNewFailure || whyInSight(step)) step.update({ archived: false });
}

function whyInSight({ record, session }: Step): string | null {
  const inRun = record.run ? `${session.name} is in a run. Wait for its end, or stop it.` : null;
  return whyNotArchivable(record) ?? inRun;
}
