/** Starting a session that a person asks for: in a directory, in a worktree of its own, or after another. */

import type { Params } from '../../api/methods.ts';
import { Checkout } from '../../git/git.ts';
import { addWorktree, discardWorktree } from '../../git/worktrees.ts';
import { AGENT_WORK, busyWith } from '../../model/busy.ts';
import { Problem } from '../../model/problem.ts';
import type { Session } from '../../model/session.ts';
import type { CallProof } from '../../store/calls.ts';
import { type Environment, pick } from '../../system/environment.ts';
import { pauseGoal } from '../goals/policy/reducers.ts';
import { refuseSandboxWithFullAccess } from '../profiles/enforceable.ts';
import { renewWorktree } from '../removal/renew.ts';
import { reservedPaths } from '../removal/reserved.ts';
import type { Runner } from '../runtime/runner.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { open } from '../step/advance.ts';
import { queueMessage } from '../step/outbox.ts';
import { callOffResume } from '../watchdogs/policy/usage-limit.ts';
import { settingsHandedOn } from './handed-on.ts';

type Wishes = Params<'session/create'> & {
  /** It has these from its first step. */
  fields?: Partial<Session>;
};

export async function startSession(
  supervisor: Supervisor,
  id: string,
  asked: Wishes,
  client: Environment,
  proof?: CallProof,
): Promise<void> {
  const { catalog, attachments, newId, worktrees } = supervisor.options;
  const { text, images, continues, prefersSandbox = false } = asked;
  if (asked.base !== undefined && (asked.worktree === false || continues !== undefined))
    throw new Problem('usage', 'A base is where a new worktree begins. Leave it out, or ask for a worktree.');
  const choice = catalog.choose(asked.agent, client);
  refuseSandboxWithFullAccess(asked.settings ?? {}, choice.defaults);
  const inherited =
    continues === undefined ? {} : await settingsHandedOn(supervisor.runner(continues), choice);
  const own = { ...inherited, ...asked.settings };
  const wishes = { ...asked, settings: await catalog.startingSettings(choice, own, prefersSandbox, client) };

  function create(
    params: Wishes,
    place: Pick<Session, 'repo' | 'worktree' | 'work'>,
    earlier?: Runner,
  ): void {
    supervisor.create(id, params, client, {
      proof,
      variables: earlier && supervisor.environments.handedOn(earlier.variables, client, choice),
      begin(step) {
        step.update({ ...asked.fields, ...place });
        const path = pick(earlier?.record.session.environment ?? {}, ['PATH']);
        step.update({ environment: { ...step.session.environment, ...path } });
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
      throw new Problem('conflict', `${name} is still at work. Wait for it, or interrupt it.`);
    create({ ...wishes, cwd }, { repo, worktree, work }, earlier);
    supervisor.grants.copyDenials(continues, id);
    const successor = supervisor.runner(id).record.session.name;
    earlier.applyInTurn((step) => {
      pauseGoal(step, `The work was handed to ${successor}.`);
      callOffResume(step);
      step.notice('info', `Handed off to ${successor}.`);
    });
  } else if (wishes.worktree || wishes.base !== undefined) {
    // All that can be refused is refused before anything is made.
    const { name, cwd: origin } = supervisor.draft(id, wishes, client);
    const source = new Checkout(origin, client);
    const { worktree, cwd } = await addWorktree(
      supervisor.options.journal,
      source,
      name,
      catalog.worktreesOf(origin, client).directory ?? worktrees,
      wishes.base,
      reservedPaths(supervisor.options.store, supervisor.sessions()),
    );
    try {
      create({ ...wishes, cwd }, { worktree });
    } catch (error) {
      await discardWorktree(supervisor.options.journal, source.at(worktree.source), worktree);
      throw error;
    }
  } else {
    create(wishes, {});
  }
}
