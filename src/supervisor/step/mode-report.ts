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
  if (mode.access === 'workspace' && mode.sandboxed && sharesPlaceholders(step)) {
    const text =
      'While it works, the sandbox keeps empty files such as opencode.json here. Reeve and the agent commit none of them, but your own `git add -A` would.';
    step.notice('info', text, 'warning:placeholders');
  }
}

/** In a worktree of its own, the person does not commit beside it. */
function sharesPlaceholders({ session, around }: Step): boolean {
  if (session.worktree || process.platform !== 'linux') return false;
  const { root, entriesIn } = around.origin();
  return entriesIn(root).some(({ name }) => name === '.git');
}
