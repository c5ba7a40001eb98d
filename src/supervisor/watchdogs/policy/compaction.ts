import { contextPercent } from '../../../model/session.ts';
import type { Step } from '../../step/step.ts';
import { updateWatchdogs } from './state.ts';

/** Compacts once each time that the context crosses the threshold, so a compaction that does not help is the last. */
export function checkContext(step: Step): void {
  const { context, watch, capabilities, link } = step.session;
  if (!context) return;
  const percent = contextPercent(context);
  if (watch?.compactedAt !== undefined) {
    if (percent < watch.compactedAt) updateWatchdogs(step, { compactedAt: undefined });
    return;
  }
  const hasWorked = step.ended?.status === 'completed' && step.ended.purpose !== 'compact';
  if (!hasWorked || !capabilities.compact || link === 'stopped' || link === 'closed') return;
  const { compactAt } = step.around.watchdogs();
  if (compactAt === null || percent < compactAt) return;
  updateWatchdogs(step, { compactedAt: compactAt });
  step.update({ compactQueued: true });
  step.notice('info', `The context is ${percent}% full, so it is compacted.`);
}
