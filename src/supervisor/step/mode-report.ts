import type { Mode } from '../../model/session.ts';
import type { Step } from './step.ts';

/** A session that was to be sandboxed never runs unconfined without a word. */
export function modeReported(step: Step, mode: Mode): void {
  const { applied, mode: before, name } = step.session;
  step.update({ mode });
  if (!applied?.settings.sandbox || mode.access !== 'full' || before?.access === 'full') return;
  step.notice(
    'warning',
    `Full access has no sandbox, so its commands are not confined. \`reeve set ${name} --access workspace\` confines them.`,
  );
}
