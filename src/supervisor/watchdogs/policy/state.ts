import type { WatchdogState } from '../../../model/watchdogs.ts';
import type { Step } from '../../step/step.ts';

/** A field that is given as undefined is removed. */
export function updateWatchdogs(step: Step, fields: WatchdogState): void {
  const entries = Object.entries({ ...step.session.watch, ...fields }).filter(
    ([, value]) => value !== undefined,
  );
  if (entries.length > 0 || step.session.watch) step.update({ watch: Object.fromEntries(entries) });
}
