/** What the API's methods on runs do. */

import type { Result } from '../../api/methods.ts';
import type { Caller, Handlers } from '../../api/server.ts';
import { DEFAULT_BUDGET } from '../../model/goal.ts';
import { LIMITS } from '../../model/limits.ts';
import { describeError, Problem, refuse } from '../../model/problem.ts';
import type { Run, Task } from '../../model/run.ts';
import { previewGoal } from '../goals/set.ts';
import { checkEnforceable } from '../profiles/enforceable.ts';
import { removeWithWorktree } from '../removal/remove-session.ts';
import { resolveDirectory } from '../runtime/directories.ts';
import { deriveName } from '../runtime/names.ts';
import { resolveSettings } from '../runtime/new-session.ts';
import { pinFiles } from '../runtime/pins.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { startSession } from '../sessions/start.ts';
import { type AttemptTerms, attemptOf, currentReceipt, nextAttempt } from './attempts.ts';
import { resumeRun, updateRun } from './policy/index.ts';
import { digestOfTask, stagesOf } from './policy/stages.ts';

const DEFAULT_LIMIT_MS = 8 * 3_600_000;
const LISTED_RUNS = 100;

type RunMethod = Extract<keyof Handlers, `run/${string}`>;
type Start = Result<'run/start'>;

export function createRunHandlers(supervisor: Supervisor): Pick<Handlers, RunMethod> {
  const { store, catalog, attachments, newId } = supervisor.options;
  const environmentOf = supervisor.environmentOf.bind(supervisor);

  function known(id: string): Run {
    const run = store.runs.byId(id);
    if (run) return run;
    throw new Problem('not-found', `There is no run "${id}". \`reeve receipt\` lists the latest.`);
  }

  const receipt = (id: string) => currentReceipt(supervisor, known(id));

  async function begin(task: Task, caller: Caller): Promise<Start> {
    const { id, agent, turns, goal, schema } = task;
    if (turns.length === 0 && !goal)
      refuse('turns', 'there is nothing to do. Give a prompt, turns or a goal.');
    if (schema) (await import('./schema/answer.ts')).answerReader(schema);
    const client = environmentOf(caller);
    const cwd = resolveDirectory(task.cwd, client);
    const choice = catalog.choose(agent, client);
    checkEnforceable(choice, { ...task.settings, plan: turns.some(({ plan }) => plan) });
    if (task.images?.length && !(choice.agent.capabilities.images && turns.length > 0))
      refuse('image', 'this needs a turn to go with, and an agent that takes images. Name the file instead.');
    const session = newId();
    const checkIn = (dir: string) => ({
      ...attemptOf(supervisor, termsOf(task), { session, grants: [] }, dir),
      goalPins: pinFiles(goal?.pins ?? [], dir),
    });
    checkIn(cwd);
    const name = task.name ?? deriveName(turns[0]?.prompt ?? goal?.objective, cwd, supervisor.names());
    const settings = { ...task.settings, plan: turns[0]?.plan ?? false };
    const { worktree, base } = task;
    await startSession(supervisor, session, { agent, cwd, name, settings, worktree, base }, client);
    try {
      const checked = checkIn(supervisor.runner(session).record.session.cwd);
      const previewed = goal && (await preview(session, goal, caller));
      const stages = stagesOf(task, attachments.save(session, task.images));
      const run: Run = {
        ...checked,
        id,
        session,
        digest: digestOfTask(task),
        stages,
        goal,
        schema,
        earlier: [],
      };
      supervisor.runner(session).apply((step) => {
        step.putRun(run);
        step.notice('info', `Run ${id} started.`);
      });
      return { session, how: 'started', goal: previewed };
    } catch (error) {
      await removeWithWorktree(supervisor, session);
      throw error;
    }
  }

  async function preview(session: string, draft: NonNullable<Task['goal']>, caller: Caller) {
    try {
      return await previewGoal(supervisor.runner(session), draft, caller);
    } catch (error) {
      // A task file spells the fields with underscores.
      const cause = describeError(error).replace(/^[\w-]+:/, (field) => field.replaceAll('-', '_'));
      throw new Problem(error instanceof Problem ? error.code : 'failed', `goal: ${cause}`);
    }
  }

  async function repeat(task: Task, { session, digest, ending }: Run, caller: Caller): Promise<Start> {
    if (digest !== digestOfTask(task)) {
      const cause = `the run "${task.id}" had other turns, or another goal, schema, agent or directory.`;
      refuse('id', `${cause} Give this task an id of its own.`);
    }
    const runner = supervisor.runners.get(session);
    if (runner?.record.run && !ending) {
      // A client that joins says anew whether to wait for a person.
      runner.apply((step) => updateRun(step, { wait: task.wait }));
      return { session, how: 'joined' };
    }
    await runner?.runClosed();
    if (ending?.state === 'done') return { session, how: 'done' };
    if (!runner)
      refuse('id', `the session of the run "${task.id}" was removed. Start afresh under another id.`);

    const settings = {
      ...runner.record.session.settings,
      ...resolveSettings(task.settings, environmentOf(caller)),
    };
    checkEnforceable(catalog.choiceOf(runner.record.session), settings);
    const run = nextAttempt(supervisor, known(task.id), termsOf(task));
    supervisor.apply(session, { ...caller, callId: undefined }, (step) => {
      step.update({ settings });
      resumeRun(step, run);
    });
    return { session, how: 'resumed' };
  }

  return {
    // Two clients with one id take turns, so the second joins the first.
    'run/start': (task, caller) =>
      supervisor.queues.run(`run:${task.id}`, () => {
        const run = store.runs.byId(task.id);
        return run ? repeat(task, run, caller) : begin(task, caller);
      }),
    'run/interrupt': async ({ run }) => {
      await supervisor.runners.get(known(run).session)?.abandonRun('You interrupted it.');
      return {};
    },
    'run/read': ({ run }) => receipt(run),
    'run/wait': async ({ run }) => {
      const runner = supervisor.runners.get(known(run).session);
      // Another client may have begun the next attempt by the time that this one is woken.
      while (runner?.record.run) await runner.runClosed();
      return receipt(run);
    },
    'run/list': () => store.runs.latest(LISTED_RUNS),
  };
}

function termsOf(task: Task): AttemptTerms {
  return { grants: task.grants, wait: task.wait, limitMs: limitOf(task) };
}

function limitOf({ limitMs, goal }: Task): number {
  const longest = LIMITS.goalDays * 86_400_000;
  if (limitMs === undefined)
    return (
      DEFAULT_LIMIT_MS + (goal ? Math.min(Math.max(goal.budget?.ms ?? DEFAULT_BUDGET.ms, 0), longest) : 0)
    );
  if (limitMs >= 1000 && limitMs <= longest) return limitMs;
  return refuse('timeout', `give a time from 1s to ${LIMITS.goalDays}d.`);
}
