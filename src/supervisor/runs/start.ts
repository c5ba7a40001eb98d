/** Starting a run or its next attempt, for a client or from inside the supervisor. */

import type { Result } from '../../api/methods.ts';
import type { Caller } from '../../api/server.ts';
import type { GoalDraft } from '../../model/goal.ts';
import { refuse } from '../../model/problem.ts';
import { type Run, type Task, titleOfRun } from '../../model/run.ts';
import { type Session, withChanges } from '../../model/session.ts';
import type { Environment } from '../../system/environment.ts';
import { sha256 } from '../../system/sha256.ts';
import type { Variables } from '../environment/variables.ts';
import { previewGoal } from '../goals/set.ts';
import { installationOf } from '../profiles/catalog.ts';
import { checkEnforceable } from '../profiles/enforceable.ts';
import { pinSettings } from '../profiles/settings-pins.ts';
import { removeWithWorktree } from '../removal/remove-session.ts';
import { resolveDirectory } from '../runtime/directories.ts';
import { deriveName } from '../runtime/names.ts';
import { resolveSettings } from '../runtime/new-session.ts';
import { pinFiles } from '../runtime/pins.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { startSession } from '../sessions/start.ts';
import { type AttemptTerms, attemptOf, nextAttempt } from './attempts.ts';
import { asFaultOfGoal, checkLimits, limitOf } from './limits.ts';
import { resumeRun, updateRun } from './policy/index.ts';
import { withChangesAccepted } from './policy/pinned-settings.ts';
import { digestOfTask, stagesOf } from './policy/stages.ts';

type Start = Result<'run/start'>;

export interface StartOptions {
  /** What a new session runs with, and where programs and directories are looked for. */
  environment: Environment;
  /** Of a client. Without one, a session that exists only gets back the variables that it has lost. */
  caller?: Caller;
  /** A sandbox wherever one works, unless the task or the config says otherwise. */
  prefersSandbox?: boolean;
  /** A new session has these from its first step, such as `task` and `parent`. */
  fields?: Partial<Session>;
  /** Of a new session, where they include some that were lost. */
  variables?: Variables;
  /** The branch that a new worktree's work is for, where the base does not tell. */
  target?: string;
}

/**
 * Starts the run, joins it while it goes on, or makes its next attempt unless it is done. It is safe to repeat
 * after a crash. A run keeps its session for good, also when a fallback takes over there.
 */
export function startRun(supervisor: Supervisor, task: Task, options: StartOptions): Promise<Start> {
  // Two callers with one id take turns, so the second joins the first.
  return supervisor.queues.run(`run:${task.id}`, () => {
    const run = supervisor.options.store.runs.byId(task.id);
    return run ? repeat(supervisor, task, run, options) : begin(supervisor, task, options);
  });
}

async function begin(supervisor: Supervisor, task: Task, options: StartOptions): Promise<Start> {
  const { catalog, attachments, newId } = supervisor.options;
  const { environment, prefersSandbox, fields, variables, target } = options;
  const { id, agent, turns, goal, schema, worktree, base } = task;
  if (turns.length === 0 && !goal) refuse('turns', 'there is nothing to do. Give a prompt, turns or a goal.');
  if (schema) (await import('./schema/answer.ts')).answerReader(schema);
  const cwd = resolveDirectory(task.cwd, environment);
  const choice = catalog.choose(agent, environment);
  checkEnforceable(choice, { ...task.settings, plan: turns.some(({ plan }) => plan) });
  if (task.images?.length && !(choice.agent.capabilities.images && turns.length > 0))
    refuse('image', 'this needs a turn to go with, and an agent that takes images. Name the file instead.');
  const digest = digestOfTask(task);
  const left = await sessionLeftFor(supervisor, task);
  const session = left ?? newId();
  const checkIn = (dir: string) => ({
    ...attemptOf(supervisor, termsOf(task), { session, grants: [] }, dir),
    goalPins: pinFiles(goal?.pins ?? [], dir),
  });
  checkIn(cwd);
  checkLimits(task);
  const settingsPins = task.pinSettings
    ? (task.settingsPins ?? pinSettings(choice, cwd, installationOf(choice, environment).environment))
    : undefined;
  if (!left) {
    const name = task.name ?? deriveName(turns[0]?.prompt ?? goal?.objective, cwd, supervisor.names());
    const settings = { ...task.settings, plan: turns[0]?.plan ?? false };
    const wishes = { agent, cwd, name, settings, worktree, base, prefersSandbox, variables, target };
    const awaitedRun = { id, digest: digestOfStart(task) };
    await startSession(supervisor, session, { ...wishes, fields: { ...fields, awaitedRun } }, environment);
  }
  try {
    const checked = checkIn(supervisor.runner(session).record.session.cwd);
    const previewed = goal && (await preview(supervisor, session, goal, callerOf(options)));
    const stages = stagesOf(task, attachments.save(session, task.images));
    const run: Run = { ...checked, id, session, digest, stages, goal, schema, settingsPins, earlier: [] };
    supervisor.apply(session, callerOf(options), (step) => {
      step.update({ awaitedRun: null });
      step.putRun(run);
      step.notice('info', `${titleOfRun(id, step.session)} started.`);
    });
    return { session, how: 'started', goal: previewed };
  } catch (error) {
    await removeWithWorktree(supervisor, session);
    throw error;
  }
}

/** What a crash between the session and its run has left. It is taken up if it fits, and else removed. */
async function sessionLeftFor(supervisor: Supervisor, task: Task): Promise<string | undefined> {
  const left = supervisor.sessions().find(({ awaitedRun }) => awaitedRun?.id === task.id);
  if (!left) return undefined;
  if (left.turn || left.lastTurn) {
    // The person has put it to another use.
    supervisor.runner(left.id).apply((step) => step.update({ awaitedRun: null, task: null }));
    return undefined;
  }
  if (left.awaitedRun?.digest === digestOfStart(task) && left.link !== 'stopped' && !left.failure)
    return left.id;
  await removeWithWorktree(supervisor, left.id);
  return undefined;
}

function digestOfStart({ agent, cwd, name, settings, worktree, base }: Task): string {
  return sha256(JSON.stringify([agent, cwd, name, settings, worktree, base]));
}

async function preview(supervisor: Supervisor, session: string, draft: GoalDraft, caller: Caller) {
  try {
    return await previewGoal(supervisor.runner(session), draft, caller);
  } catch (error) {
    throw asFaultOfGoal(error);
  }
}

async function repeat(supervisor: Supervisor, task: Task, run: Run, options: StartOptions): Promise<Start> {
  const { store, catalog } = supervisor.options;
  const { session, digest, ending } = run;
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

  const { settings: present, fallbacks } = runner.record.session;
  const given = resolveSettings(task.settings, options.environment);
  const { model, effort, ...forAnyAgent } = given;
  const settings = withChanges(present, fallbacks?.length ? forAnyAgent : given);
  catalog.checkBrowser(given.browser && settings.browser);
  checkEnforceable(catalog.choiceOf(runner.record.session), settings);
  const next = nextAttempt(supervisor, store.runs.byId(task.id) ?? run, termsOf(task));
  supervisor.apply(session, callerOf(options), (step) => {
    step.update({ settings });
    const { settingsPins: pinsNow } = step.around;
    const settingsPins = next.settingsPins ?? (task.pinSettings ? pinsNow(step.session.cwd) : undefined);
    // A backlog makes another attempt only when the person asks for one.
    const accepts = task.acceptChanges || options.fields?.task;
    resumeRun(
      step,
      accepts && next.changedSettings ? withChangesAccepted(next, pinsNow) : { ...next, settingsPins },
    );
  });
  return { session, how: 'resumed' };
}

/** Without a call id, as the run's own id keeps it from being started twice. */
function callerOf({ caller, environment }: StartOptions): Caller {
  const inside = { identity: { type: 'person' }, environment, environmentUse: 'restores' } as const;
  return { ...(caller ?? { ...inside, isResident: true }), callId: undefined };
}

function termsOf(task: Task): AttemptTerms {
  return { grants: task.grants, wait: task.wait, limitMs: limitOf(task) };
}
