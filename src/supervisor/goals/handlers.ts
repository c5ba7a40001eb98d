/** What the API's methods on goals do. */
import { METHODS } from '../../api/methods.ts';
import type { Caller, Handlers } from '../../api/server.ts';
import { digestTree } from '../../git/tree-digest.ts';
import {
  checksOf,
  deadlineOf,
  type Goal,
  type GoalDraft,
  hasStatements,
  pinToAccept,
} from '../../model/goal.ts';
import type { Grant } from '../../model/grant.ts';
import { describeError, Problem } from '../../model/problem.ts';
import { modeFrom, type Session } from '../../model/session.ts';
import type { Environment } from '../../system/environment.ts';
import { realPath } from '../../system/real-path.ts';
import { changedNames, lackedNames } from '../environment/variables.ts';
import { refuse, toGrant } from '../grants/from-draft.ts';
import { reconsider } from '../grants/policy/index.ts';
import { pinsFor } from '../grants/propose.ts';
import { installationOf } from '../profiles/catalog.ts';
import { directoryFault } from '../runtime/directories.ts';
import { digestOf } from '../runtime/pins.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { checkCommands } from './commands.ts';
import { refuseCost, toGoal } from './from-draft.ts';
import { clearGoal, pauseGoal, resumeGoal, setGoal, unfinishedGoal } from './policy/reducers.ts';

type GoalMethod = Extract<keyof Handlers, `goal/${string}`>;

export function createGoalHandlers(supervisor: Supervisor): Pick<Handlers, GoalMethod> {
  const { store, catalog, clock, newId } = supervisor.options;

  /** Checks all that takes time. The goal is built from the session as it stands afterwards. */
  async function prepare(id: string, draft: GoalDraft, caller: Caller) {
    const runner = supervisor.runner(id);
    // An agent that is starting has yet to report its mode.
    await runner.effectsDone();
    const { session } = runner.record;
    const fault = directoryFault(session.cwd);
    if (fault) throw new Problem('not-found', fault);
    // A preview asks what `goal/set` would do.
    const variables = runner.variablesAfter({ ...caller, environmentUse: METHODS['goal/set'].environment });
    const environment = runner.environment(variables);
    const { access } = session.mode ?? modeFrom(session.settings, '');
    const hasSandbox = session.capabilities.enforcement === 'sandbox' && access !== 'full';
    const facts = { id: newId(), sandboxed: hasSandbox && !draft.unsandboxed, tree: '', baseCommit: null };
    const goal = toGoal(draft, session, { ...facts, now: clock.now() });
    if (hasStatements(goal)) checkReviewer(goal, session, environment);
    grantsFor(goal, draft, session);
    await checkCommands(checksOf(goal), session, environment);
    return { runner, goal, facts, variables };
  }

  function checkReviewer({ reviewer, budget }: Goal, session: Session, client: Environment): void {
    let { agent } = catalog.choiceOf(session);
    try {
      const other = reviewer.agent === null ? null : catalog.choose(reviewer.agent, client);
      other?.agent.locate(installationOf(other, client));
      agent = other?.agent ?? agent;
    } catch (error) {
      refuse('reviewer', describeError(error));
    }
    if (agent.capabilities.enforcement === 'none')
      refuse('reviewer', `Reeve cannot make ${agent.name} read-only. Name another agent as the reviewer.`);
    if (budget.usd !== null && !agent.capabilities.cost) refuseCost(`the reviewer, ${agent.name},`);
  }

  function grantsFor(goal: Goal, { grants = [] }: GoalDraft, { id: session, cwd }: Session): Grant[] {
    return grants.map((draft, index) => {
      try {
        if (draft.dir !== undefined || (draft.session ?? session) !== session)
          refuse('scope', "a goal's grants are for its own session. Leave out the dir and the session.");
        const hasExpiry = draft.forMs !== undefined || draft.expiresAt !== undefined;
        const scoped = { ...draft, session, expiresAt: hasExpiry ? draft.expiresAt : deadlineOf(goal) };
        return {
          ...toGrant(scoped, { id: newId(), dir: realPath(cwd) ?? cwd, now: goal.createdAt }),
          goal: goal.id,
        };
      } catch (error) {
        return refuse(`grant ${index + 1}`, describeError(error));
      }
    });
  }

  return {
    'goal/preview': async ({ session, draft }, caller) => {
      const { runner, goal, variables } = await prepare(session, draft, caller);
      const proposed = checksOf(goal).flatMap((command) => pinsFor(command, runner.record.session.cwd));
      const ofCaller = supervisor.environments.given(caller.environment ?? {});
      return {
        sandboxed: goal.sandboxed,
        proposedPins: [...new Set(proposed)],
        variables: {
          taken: changedNames(runner.variables, variables),
          passedOver: lackedNames(variables, ofCaller),
        },
      };
    },
    'goal/set': async ({ session, draft }, caller) => {
      const { runner, facts } = await prepare(session, draft, caller);
      const tree = await digestTree(runner.checkout());
      const baseCommit = await runner.checkout().commitOf('HEAD');
      const start = { ...facts, tree, baseCommit, now: clock.now() };
      const goal = toGoal(draft, runner.record.session, start);
      const grants = grantsFor(goal, draft, runner.record.session);
      supervisor.apply(session, caller, (step) => setGoal(step, goal), { id: goal.id });
      // Second, so that a crash in between leaves a goal that asks, and never a grant without its goal.
      supervisor.grants.addAll(grants);
      runner.applyInTurn(reconsider);
      return { id: goal.id };
    },
    'goal/pause': ({ session }, caller) =>
      supervisor.apply(session, caller, (step) => {
        unfinishedGoal(step.record);
        pauseGoal(step, 'You paused it.');
      }),
    'goal/resume': ({ session }, caller) =>
      supervisor.apply(session, caller, (step) => {
        const goal = unfinishedGoal(step.record);
        if (supervisor.grants.paused)
          throw new Problem('conflict', 'All grants and goals are paused. `reeve unpause` ends that.');
        resumeGoal(step, pinsOnResuming(goal));
      }),
    'goal/clear': ({ session }, caller) => supervisor.apply(session, caller, clearGoal),
    'goal/archive': ({ session }) => store.goals.archived(session),
  };
}

function pinsOnResuming(goal: Goal): Goal['pins'] {
  return goal.pins.map(({ path, sha256 }) => ({
    path,
    sha256:
      path === pinToAccept(goal)
        ? (digestOf(path) ?? refuse('pin', `${path} is gone. Restore it, or clear the goal.`))
        : sha256,
  }));
}
