/** Checks a draft against its session, and makes it the session's goal. */

import { METHODS } from '../../api/methods.ts';
import type { Caller } from '../../api/server.ts';
import { digestTree } from '../../git/tree-digest.ts';
import {
  checksOf,
  deadlineOf,
  type Goal,
  type GoalDraft,
  type GoalPreview,
  hasStatements,
} from '../../model/goal.ts';
import type { Grant } from '../../model/grant.ts';
import { describeError, Problem, refuse } from '../../model/problem.ts';
import type { Environment } from '../../system/environment.ts';
import { realPath } from '../../system/real-path.ts';
import { changedNames, lackedNames } from '../environment/variables.ts';
import { toGrant } from '../grants/from-draft.ts';
import { reconsider } from '../grants/policy/index.ts';
import { pinsFor } from '../grants/propose.ts';
import { installationOf } from '../profiles/catalog.ts';
import { renewWorktree } from '../removal/renew.ts';
import { hasSandbox } from '../runtime/confined.ts';
import { directoryFault } from '../runtime/directories.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import type { Runner } from '../runtime/runner.ts';
import { checkContinued } from '../step/elsewhere.ts';
import { checkCommands } from './commands.ts';
import { refuseCost, toGoal } from './from-draft.ts';
import { checkHooks } from './hooks-check.ts';

/** What setting the goal would do, if this caller did. */
export async function previewGoal(runner: Runner, draft: GoalDraft, caller: Caller): Promise<GoalPreview> {
  const variables = runner.variablesAfter({ ...caller, environmentUse: METHODS['goal/set'].environment });
  const goal = await checkDraft(runner, draft, runner.environment(variables));
  const proposed = checksOf(goal).flatMap((command) => pinsFor(command, runner.record.session.cwd));
  const ofCaller = runner.services.environments.given(caller.environment ?? {});
  return {
    sandboxed: goal.sandboxed,
    proposedPins: [...new Set(proposed)],
    variables: {
      taken: changedNames(runner.variables, variables),
      passedOver: lackedNames(variables, ofCaller),
    },
  };
}

/** `commit` takes the step that sets the goal. Resolves with the goal's id. */
export async function setGoalFrom(
  live: LiveSession,
  draft: GoalDraft,
  environment: Environment,
  commit: (goal: Goal) => void,
): Promise<string> {
  const { id, sandboxed } = await checkDraft(live, draft, environment);
  await renewWorktree(live);
  const tree = await digestTree(live.checkout());
  const baseCommit = await live.checkout().commitOf('HEAD');
  // The session may have changed meanwhile, so the goal is built again.
  const now = live.services.clock.now();
  const goal = toGoal(draft, live.record.session, { id, sandboxed, tree, baseCommit, now });
  const grants = grantsFor(goal, draft, live);
  commit(goal);
  // Second, so that a crash in between leaves a goal that asks, and never a grant without its goal.
  live.services.grants.add(grants);
  live.applyInTurn(reconsider);
  return id;
}

async function checkDraft(live: LiveSession, draft: GoalDraft, environment: Environment): Promise<Goal> {
  const { clock, newId } = live.services;
  // An agent that is starting has yet to report its mode.
  await live.effectsDone();
  const { session } = live.record;
  checkContinued(session);
  checkHooks(live);
  const fault = !session.worktree?.removed && directoryFault(session);
  if (fault) throw new Problem('not-found', fault);
  const sandboxed = hasSandbox(session) && !draft.unsandboxed;
  const goal = toGoal(draft, session, {
    id: newId(),
    sandboxed,
    tree: '',
    baseCommit: null,
    now: clock.now(),
  });
  if (hasStatements(goal)) checkReviewer(goal, live, environment);
  grantsFor(goal, draft, live);
  await checkCommands(checksOf(goal), session, environment);
  return goal;
}

function checkReviewer({ reviewer, budget }: Goal, live: LiveSession, client: Environment): void {
  const { catalog } = live.services;
  let { agent } = catalog.choiceOf(live.record.session);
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

function grantsFor(goal: Goal, { grants = [] }: GoalDraft, live: LiveSession): Grant[] {
  const { id: session, cwd } = live.record.session;
  return grants.map((draft, index) => {
    try {
      if ((draft.dir ?? draft.repo) !== undefined || (draft.session ?? session) !== session)
        refuse(
          'scope',
          "a goal's grants are for its own session. Leave out the dir, the repo and the session.",
        );
      if (draft.always) refuse('always', "a goal's grants end with it. Leave this out.");
      const hasExpiry = draft.forMs !== undefined || draft.expiresAt !== undefined;
      const scoped = { ...draft, session, expiresAt: hasExpiry ? draft.expiresAt : deadlineOf(goal) };
      return {
        ...toGrant(scoped, { id: live.services.newId(), dir: realPath(cwd) ?? cwd, now: goal.createdAt }),
        goal: goal.id,
      };
    } catch (error) {
      return refuse(`grant ${index + 1}`, describeError(error));
    }
  });
}
