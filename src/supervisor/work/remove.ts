import { Checkout } from '../../git/git.ts';
import { removeWorktree } from '../../git/worktrees.ts';
import type { Leftover } from '../../model/work.ts';
import type { CallProof } from '../../store/calls.ts';
import { isAtOrInside } from '../../system/real-path.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { setupKey } from '../worktrees/set-up.ts';
import { aloneInRepository } from './changes.ts';

/** Removes a session, and resolves with what became of its worktree. */
export async function removeWithWorktree(
  supervisor: Supervisor,
  id: string,
  proof?: CallProof,
): Promise<Leftover | undefined> {
  const [setAside] = supervisor.runners.setAside([id]);
  if (setAside) {
    await supervisor.remove(id, proof);
    const { worktree } = setAside;
    return (
      worktree && {
        path: worktree.path,
        branch: worktree.branch,
        keptBecause: 'its session could not be read',
      }
    );
  }
  const runner = supervisor.runner(id);
  const environment = runner.environment();
  await supervisor.remove(id, proof);
  const { worktree } = runner.record.session;
  if (!worktree) return undefined;
  const { path, branch, source } = worktree;
  const tenant = supervisor.sessions().find(({ cwd }) => isAtOrInside(cwd, path));
  if (tenant) return { path, branch, keptBecause: `${tenant.name} works in it` };
  await supervisor.options.processes.end(setupKey(id));
  return aloneInRepository(runner, () => removeWorktree(new Checkout(source, environment), worktree));
}
