import type { Watch } from '../../model/watch.ts';
import type { Step } from '../reducers/step.ts';

/** A field that is given as undefined is removed. */
export function updateWatch(step: Step, fields: Watch): void {
  const entries = Object.entries({ ...step.session.watch, ...fields }).filter(
    ([, value]) => value !== undefined,
  );
  if (entries.length > 0 || step.session.watch) step.update({ watch: Object.fromEntries(entries) });
}
