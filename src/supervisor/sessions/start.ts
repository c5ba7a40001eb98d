/** Starting a session that a person asks for: in a directory, in a worktree of its own, or after another. */

import type { Params } from '../../api/methods.ts';
import { Checkout } from '../../git/git.ts';
import { addWorktree, discardWorktree } from '../../git/worktrees.ts';
import { AGENT_WORK, busyWith, describeStillAtWork } from '../../model/busy.ts';
import type { Goal } from '../../model/goal.ts';
import { Problem } from '../../model/problem.ts';
import type { Session } from '../../model/session.ts';
import type { CallProof } from '../../store/calls.ts';
import { type Environment, pick } from '../../system/environment.ts';
import type { Variables } from '../environment/variables.ts';
import { carried, goalToCarry, grantsToCarry, whyNotKept } from '../goals/carry.ts';
import { pauseGoal } from '../goals/policy/reducers.ts';
import { refuseSandboxWithFullAccess } from '../profiles/enforceable.ts';
import { renewWorktree } from '../removal/renew.ts';
import { reservedPaths } from '../removal/reserved.ts';
import type { Runner } from '../runtime/runner.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { open } from '../step/advance.ts';
import { queueMessage } from '../step/outbox.ts';
import { callOffResume } from '../watchdogs/policy/usage-limit.ts';
import { checkMayHandOff, settingsHandedOn } from './handed-on.ts';

type Wishes = Params<'session/create'> & {
  /** It has these from its first step. */
  fields?: Partial<Session>;
  /** In place of the client's. */
  variables?: Variables;
  /** The branch that its work is for, where the base does not tell. */
  target?: string;
};

export async function startSession(
  supervisor: Supervisor,
  id: string,
  asked: Wishes,
  client: Environment,
  proof?: CallProof,
): Promise<void> {
  const { catalog, attachments, newId, worktrees, runGit } = supervisor.options;
  const { text, images, continues, prefersSandbox = false } = asked;
  if (asked.base !== undefined && (asked.worktree === false || continues !== undefined))
    throw new Problem('usage', 'A base is where a new worktree begins. Leave it out, or ask for a worktree.');
  const choice = catalog.choose(asked.agent, client);
  refuseSandboxWithFullAccess(asked.settings ?? {}, choice.defaults);
  const inherited =
    continues === undefined ? {} : await settingsHandedOn(supervisor.runner(continues), choice);
  const own = { ...inherited, ...asked.settings };
  // Its goal's checks stay in a sandbox.
  const keepsSandbox = continues !== undefined && goalToCarry(supervisor.runner(continues).record)?.sandboxed;
  const wishes = {
    ...asked,
    settings: await catalog.startingSettings(choice, own, keepsSandbox || prefersSandbox, client),
  };

  function create(
    params: Wishes,
    place: Pick<Session, 'repo' | 'worktree' | 'work'>,
    earlier?: Runner,
    goal?: Goal,
  ): void {
    supervisor.create(id, params, client, {
      proof,
      original: continues,
      variables: earlier
        ? supervisor.environments.handedOn(earlier.variables, client, choice)
        : asked.variables,
      begin(step) {
        step.update({ ...asked.fields, ...place });
        const path = pick(earlier?.record.session.environment ?? {}, ['PATH']);
        step.update({ environment: { ...step.session.environment, ...path } });
        if (goal) step.update({ goal });
        open(step);
        if (text)
          queueMessage(step, { id: newId(), text, mode: 'steer', images: attachments.save(id, images) });
      },
    });
  }

  if (continues !== undefined) {
    const earlier = supervisor.runner(continues);
    if (earlier.record.session.worktree?.removed) {
      await renewWorktree(earlier);
      await earlier.until((record) => !busyWith(record, 'set-up'));
    }
    const { session } = earlier.record;
    const { name, cwd, repo, worktree, work } = session;
    if (busyWith({ session }, ...AGENT_WORK, 'set-up'))
      throw new Problem('conflict', describeStillAtWork(name));
    checkMayHandOff(session);
    const unfinished = goalToCarry(earlier.record);
    const fault = unfinished && whyNotKept(unfinished, choice.agent);
    const goal = unfinished && !fault ? carried(unfinished, newId()) : undefined;
    const grants = goal ? grantsToCarry(earlier) : [];
    create({ ...wishes, cwd }, { repo, worktree, work }, earlier, goal);
    const successor = supervisor.runner(id);
    const to = successor.record.session.name;
    earlier.applyInTurn((step) => {
      const reason = `The work was handed to ${to}.`;
      pauseGoal(step, reason);
      // A run that waits for the person would never hear of its goal again.
      if (goal && step.record.run?.wait) step.tell({ type: 'run-abandoned', reason });
      callOffResume(step);
      step.revokeGrants((grant) => grants.some(({ id }) => id === grant.id), { why: `it went to ${to}` });
      step.notice('info', `Handed off to ${to}.`);
    });
    // Last, so that a crash never leaves a use to both.
    supervisor.grants.add(
      grants.map((grant) => ({ ...grant, id: newId(), session: id, goal: goal?.id, uses: grant.usesLeft })),
    );
    if (fault)
      successor.applyInTurn((step) => step.notice('warning', `The goal stays with ${name}. ${fault}`));
  } else if (wishes.worktree || wishes.base !== undefined) {
    // All that can be refused is refused before anything is made.
    const { name, cwd: origin } = supervisor.draft(id, wishes, client);
    const source = new Checkout(origin, client);
    const { worktree, cwd } = await runGit(
      addWorktree,
      supervisor.options.journal,
      source,
      name,
      catalog.worktreesOf(origin, client).directory ?? worktrees,
      wishes.base,
      reservedPaths(supervisor.options.store, supervisor.sessions()),
    );
    try {
      create({ ...wishes, cwd }, { worktree: { ...worktree, target: asked.target ?? worktree.target } });
    } catch (error) {
      await runGit(discardWorktree, supervisor.options.journal, source.at(worktree.source), worktree);
      throw error;
    }
  } else {
    create(wishes, {});
  }
}
