import type { Mode } from '../../model/session.ts';
import type { Step } from './step.ts';

/** Says what a person who has asked for a sandbox would not expect of the mode. */
export function modeReported(step: Step, mode: Mode): void {
  const { applied, mode: before, name } = step.session;
  step.update({ mode });
  if (!applied?.settings.sandbox) return;
  if (mode.access === 'full' && before?.access !== 'full') {
    const cure = `\`reeve set ${name} --access workspace\` confines them.`;
    step.notice('warning', `Full access has no sandbox, so its commands are not confined. ${cure}`);
  }
}
