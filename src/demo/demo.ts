import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { connect } from '../api/connect.ts';
import { Problem } from '../model/problem.ts';
import { stopSupervisor } from '../supervisor/stop.ts';
import { type Environment, expandHome } from '../system/environment.ts';
import { startScriptedModel } from './model/server.ts';
import { createOfflineHome } from './offline-home.ts';
import { createRepositories } from './repository.ts';
import { DEMO_GOAL, DEMO_SESSIONS, demoScript } from './scenes.ts';
import { DEMO_BACKLOG, demoDrafts } from './tasks.ts';

export interface Demo {
  /** Leads to the demo's own supervisor. */
  environment: Environment;
  /** Where the dashboard opens. */
  repository: string;
  /** Ends every process, and removes every file. */
  end(): Promise<void>;
}

/** Of the person's environment only the PATH is used, to find their agents. */
export async function startDemo(own: Environment): Promise<Demo> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'reeve-demo-')));
  const model = await startScriptedModel(demoScript());
  const directories = (own.PATH ?? '').split(delimiter).map((directory) => expandHome(directory, own));
  const path = [...directories, dirname(process.execPath)].join(delimiter);
  const environment = createOfflineHome({ root, modelUrl: model.url, path });
  const repository = join(root, 'shop');

  async function end(): Promise<void> {
    await stopSupervisor(environment).finally(model.close);
    rmSync(root, { recursive: true, force: true });
  }

  try {
    await createRepositories(root, environment);
    configureChecks(environment.REEVE_HOME, repository);
    await startSessions(environment, root);
  } catch (error) {
    await end();
    throw error;
  }
  return { environment, repository, end };
}

/** So that a landing has something to run. */
function configureChecks(home: string, repository: string): void {
  const config = `[landing.in.${JSON.stringify(repository)}]\nchecks = ["node test/loads.js"]\n`;
  mkdirSync(home, { recursive: true, mode: 0o700 });
  writeFileSync(join(home, 'config.toml'), config);
}

/** The sessions are dealt out among the agents that are installed. */
async function startSessions(environment: Environment, root: string): Promise<void> {
  const connection = await connect(environment);
  try {
    const reports = await connection.call('agent/list', {});
    const ready = reports.filter(({ status }) => status === 'ready');
    if (ready.length === 0) {
      throw new Problem(
        'failed',
        `The demo needs an agent. ${reports.map(({ advice }) => advice).join(' ')}`,
      );
    }
    // The scenes have questions and sub-agents, which the optional agents lack.
    const fullest = ready.filter(({ isOptional }) => !isOptional);
    const cast = fullest.length > 0 ? fullest : ready;
    const agentFor = (index: number) => cast[index % cast.length]?.name;
    for (const [index, { name, repository, text, settings, worktree }] of DEMO_SESSIONS.entries()) {
      await connection.call('session/create', {
        agent: agentFor(index),
        cwd: join(root, repository),
        name,
        text,
        settings,
        worktree,
      });
    }
    const { name, repository, draft } = DEMO_GOAL;
    const { id } = await connection.call('session/create', {
      agent: agentFor(0),
      cwd: join(root, repository),
      name,
      settings: {},
      worktree: true,
    });
    await connection.call('goal/set', { session: id, draft });
    await connection.call('backlog/load', {
      backlog: DEMO_BACKLOG,
      tasks: demoDrafts(join(root, 'website'), agentFor),
    });
  } finally {
    connection.close();
  }
}
