import type { Handlers } from '../../api/server.ts';
import type { SHELL_METHODS } from '../../api/shell-methods.ts';
import { isSettingUp } from '../../model/busy.ts';
import { Problem } from '../../model/problem.ts';
import { checkNotRemoved } from '../../model/removed-worktree.ts';
import { repoOf } from '../../model/repository.ts';
import type { Session } from '../../model/session.ts';
import { directoryFault } from '../runtime/directories.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { checkDriven } from '../step/elsewhere.ts';
import type { Reducer } from '../step/step.ts';
import { allowingStart } from './job.ts';
import { beginCommand, commandItem, stopCommands } from './reducers.ts';

export function createShellHandlers(supervisor: Supervisor): Pick<Handlers, keyof typeof SHELL_METHODS> {
  return {
    'shell/run': ({ session, command }, caller) => {
      const id = supervisor.options.newId();
      const item = commandItem(`command-${id}`, command);
      const begin: Reducer = (step) => {
        checkDriven(step.session);
        checkReady(step.session);
        beginCommand(step, item);
      };
      allowingStart(item, () => supervisor.apply(session, caller, begin, { id }));
      return { id };
    },
    'shell/stop': ({ session }, caller) => supervisor.apply(session, caller, stopCommands),
    'shell/locate': ({ session: id }) => {
      const { session } = supervisor.runner(id).record;
      checkReady(session);
      return { cwd: session.cwd, root: session.work?.root ?? session.cwd, port: session.worktree?.port };
    },
  };
}

/** A set-up that has failed is no obstacle: a shell is how it gets mended. */
function checkReady(session: Session): void {
  if (isSettingUp(session))
    throw new Problem(
      'conflict',
      `The worktree of ${session.name} is still being set up. Try again after that.`,
    );
  checkNotRemoved(session, `Its repository is ${repoOf(session)}.`);
  const fault = directoryFault(session);
  if (fault) throw new Problem('not-found', fault);
}
