/** What the methods behind an agent's tools do. A child is found only in its own parent's backlog. */
import type { Handlers } from '../../api/server.ts';
import type { TaskStatus } from '../../model/backlog.ts';
import type { Child, ChildWishes } from '../../model/delegation.ts';
import { describeFew } from '../../model/format.ts';
import { LIMITS } from '../../model/limits.ts';
import { Problem, refuse } from '../../model/problem.ts';
import { mayDelegate } from '../../model/session.ts';
import { NOTHING_SPENT } from '../../model/spending.ts';
import { backlogsOf } from '../backlog/backlogs.ts';
import { installationOf } from '../profiles/catalog.ts';
import { canLocate } from '../profiles/installation.ts';
import { proofFor } from '../runtime/call-proof.ts';
import { deriveTaskId, freeName } from '../runtime/names.ts';
import type { Runner } from '../runtime/runner.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { queueMessage } from '../step/outbox.ts';
import { draftOf } from './draft.ts';
import { followChildren } from './follow.ts';
import { isProven } from './proof.ts';
import { updateChildren } from './reducers.ts';

type ChildMethod = Extract<keyof Handlers, `child/${string}`>;
type Proven = { session: string; proof: string };

export function createDelegationHandlers(supervisor: Supervisor): Pick<Handlers, ChildMethod> {
  const { services, queues } = supervisor;
  const backlogs = backlogsOf(supervisor);
  backlogs.afterEachDecision(() => followChildren(backlogs, services));
  const tasksOf = ({ session }: Proven) => backlogs.find(session)?.tasks ?? [];

  function parentOf(call: Proven): Runner {
    const parent = isProven(call, services.fingerprintKey) && supervisor.runners.get(call.session);
    if (parent && mayDelegate(parent.record.session)) return parent;
    throw new Problem(
      'failed',
      'Only the tools of a session with --delegate can do this. Do the work yourself.',
    );
  }

  function workingParentOf(call: Proven): Runner {
    const parent = parentOf(call);
    const { link, children } = parent.record.session;
    if (link !== 'stopped' && !children?.halted) return parent;
    throw new Problem('conflict', 'Your work has been ended, so no child can work for you.');
  }

  function taskOf(call: Proven & { child: string }): TaskStatus {
    const tasks = tasksOf(call);
    const task = tasks.find(({ id }) => id === call.child);
    if (task) return task;
    const others =
      tasks.length > 0 ? `Yours are ${describeFew(tasks.map(({ id }) => id))}.` : 'You have none.';
    throw new Problem('not-found', `You have no child "${call.child}". ${others}`);
  }

  function childOf({ id, title, agent, state, reason, spent, session }: TaskStatus): Child {
    const { worktree, activity = null } = services.live(session ?? '')?.record.session ?? {};
    return { id, title, agent, state, reason, spent, branch: worktree?.branch ?? null, activity };
  }

  return {
    // One at a time, so that calls which come together cannot pass the cap.
    'child/start': (call, caller) =>
      queues.run(`children:${call.session}`, async () => {
        const parent = workingParentOf(call);
        const id = freeId(tasksOf(call), call);
        const draft = await draftOf(parent, { ...call, id });
        // It may have been stopped meanwhile.
        workingParentOf(call);
        parent.apply((step) => updateChildren(step, {}));
        const unstarted = {
          state: 'waiting',
          reason: null,
          spent: NOTHING_SPENT,
          branch: null,
          activity: null,
        };
        await backlogs.load(
          { id: call.session, parallel: parent.record.session.settings.delegate },
          [draft],
          {
            environment: parent.environmentForOthers(),
            variables: parent.variables,
            parent: call.session,
            proof: () => proofFor(caller, { id, title: id, agent: draft.run.agent, ...unstarted }),
          },
        );
        return childOf(taskOf({ ...call, child: id }));
      }),

    'child/send': (call, caller) => {
      workingParentOf(call);
      const { id, session, state } = taskOf(call);
      const child = session ? supervisor.runners.get(session) : undefined;
      if (!child && state !== 'waiting' && state !== 'working')
        throw new Problem('not-found', `${id} has no session to go on in. Delegate the task anew.`);
      // A new worktree would begin from the target, and not from the parent's files.
      if (child?.record.session.worktree?.removed)
        throw new Problem(
          'conflict',
          `The worktree of ${id} went when your work landed. Delegate the task anew.`,
        );
      if (!child || child.record.run?.stages[0]?.begun === null)
        throw new Problem(
          'conflict',
          `${id} has not started yet. Send this later, or cancel it and delegate anew.`,
        );
      // Its first word must not be one of the agent's own commands, which may change its mode.
      const text = `From the agent that gave you this task:\n\n${call.text}`;
      child.apply(
        (step) => queueMessage(step, { id: step.around.newId(), text, mode: 'steer', from: 'parent' }),
        proofFor(caller, {}),
      );
      return {};
    },

    'child/list': (call) => {
      const parent = parentOf(call);
      const environment = parent.environmentForOthers();
      const children = tasksOf(call).map(childOf);
      return {
        children,
        parallel: parent.record.session.settings.delegate ?? 0,
        left: LIMITS.children - children.length,
        agents: services.catalog
          .choices()
          .filter((choice) => canLocate(choice.agent, installationOf(choice, environment)))
          .map(({ agent, profileName }) => profileName ?? agent.name),
      };
    },

    'child/cancel': (call, caller) => {
      parentOf(call);
      backlogs.cancel([taskOf(call)], { reason: 'Its parent cancelled it.', proof: proofFor(caller, {}) });
      return {};
    },
  };
}

function freeId(tasks: TaskStatus[], { id, prompt }: ChildWishes): string {
  if (tasks.length >= LIMITS.children)
    throw new Problem(
      'failed',
      `A session has at most ${LIMITS.children} children in all. Send one a further message, or do the work yourself.`,
    );
  const taken = new Map(tasks.map((task) => [task.id, {}]));
  if (id !== undefined && taken.has(id))
    refuse('id', `you have a child "${id}". Send it a message, or choose another.`);
  return id ?? freeName(deriveTaskId(prompt, 'child').slice(0, 36), taken);
}
