/** The typed client's calls for work that nobody watches: runs, goals, the backlog and landing. */
import { randomBytes } from 'node:crypto';
import type { LiveSource } from '../api/live-source.ts';
import { type GoalDraft, presentGoal } from '../model/goal.ts';
import { addTask, findTask, readTasks, untilBacklogRests } from './backlog.ts';
import { goalJson, receiptJson, taskJson } from './json.ts';
import { findSession } from './lookup.ts';
import type { FileReader } from './run-from-file.ts';
import type * as Public from './types.ts';
import { acrossCrashes, recordOf } from './until.ts';

export function unattendedCalls(source: LiveSource, reader: FileReader): Public.UnattendedCalls {
  const idOf = async (session: string) => findSession(await source.ready(), session).session.id;
  const goalOf = (id: string) => goalJson(presentGoal(recordOf(source, id).session));
  async function controlGoal(method: 'goal/pause' | 'goal/resume', name: string) {
    const session = await idOf(name);
    await source.call(method, { session });
    return goalOf(session);
  }
  async function keyOf(task: string) {
    const { backlog, id } = findTask(await source.call('backlog/list', {}), task);
    return { backlog, id };
  }
  function runFrom({ text, goal, schema, timeoutMs, cwd = '.', ...options }: Public.WorkOptions) {
    const { agent, name, worktree, base, ...settings } = options;
    return {
      ...{ agent, name, worktree, base, settings, schema },
      cwd: reader.directory(cwd),
      turns: text === undefined ? [] : [{ prompt: text, plan: false }],
      goal: goal && goalDraftOf(goal),
      grants: [],
      limitMs: timeoutMs,
    };
  }

  return {
    async run({ id = randomBytes(6).toString('hex'), wait = false, ...options }) {
      await source.call('run/start', { ...runFrom(options), id, wait });
      return receiptJson(await acrossCrashes(() => source.call('run/wait', { run: id })));
    },
    receipt: async (run) => receiptJson(await source.call('run/read', { run })),

    async setGoal(name, { follows, ...goal }) {
      const session = await idOf(name);
      await source.call('goal/set', { session, draft: { ...goalDraftOf(goal), follows } });
      return goalOf(session);
    },
    async autoGoal(name, terms) {
      const session = await idOf(name);
      const { objective, follows } = await source.call('goal/propose', { session });
      await source.call('goal/set', { session, draft: { ...goalDraftOf({ ...terms, objective }), follows } });
      return goalOf(session);
    },
    async goal(name) {
      const session = await idOf(name);
      await source.call('goal/archive', { session, refresh: true });
      return recordOf(source, session).session.goal ? goalOf(session) : null;
    },
    pauseGoal: (name) => controlGoal('goal/pause', name),
    resumeGoal: (name) => controlGoal('goal/resume', name),
    async extendGoal(name, budget) {
      await source.call('goal/extend', { session: await idOf(name), budget });
    },
    async clearGoal(name) {
      await source.call('goal/clear', { session: await idOf(name) });
    },

    async addTask({ id, backlog, after = [], land = 'none', checks = [], review, ...options }) {
      const { text, goal, ...rest } = options;
      const isObjective = text !== undefined && !goal && checks.length > 0;
      const run = runFrom(isObjective ? { ...rest, goal: { objective: text, checks } } : options);
      const draft = { id, after, land, checks, run, review: review && { fix: true, ...review } };
      return taskJson((await addTask(source, draft, backlog)).task);
    },
    async loadBacklog(file, { backlog: id, dryRun, parallel, checks: check, cwd, land, agent } = {}) {
      const { loadBacklog } = await import('./load-backlog.ts');
      const defaults = { check, land, agent, cwd: cwd && reader.directory(cwd) };
      return loadBacklog(source, reader.directory(file), { id, dryRun, parallel, defaults }, reader);
    },
    tasks: async (backlog) => (await readTasks(source, backlog)).map(taskJson),
    waitForBacklog: async (backlog) =>
      (await untilBacklogRests(source, backlog)).flatMap(({ tasks }) => tasks.map(taskJson)),
    async retryTask(task) {
      await source.call('backlog/retry', await keyOf(task));
    },
    async cancelTask(task) {
      await source.call('backlog/cancel', { tasks: [await keyOf(task)] });
    },

    async land(name, wishes = {}) {
      const session = await idOf(name);
      await source.call('land/start', { session, wishes });
      const result = await acrossCrashes(() => source.call('land/wait', { session }));
      return { ...result, conflicts: result.conflicts ?? [], failedCheck: result.failedCheck ?? null };
    },
    async cancelLanding(name) {
      await source.call('land/cancel', { session: await idOf(name) });
    },
  };
}

function goalDraftOf({ checks = [], statements = [], ...goal }: Public.GoalOptions): GoalDraft {
  const criteria = [
    ...checks.map((text) => ({ type: 'check', text }) as const),
    ...statements.map((text) => ({ type: 'statement', text }) as const),
  ];
  return { ...goal, criteria };
}
