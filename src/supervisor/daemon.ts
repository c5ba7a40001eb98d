/** The supervisor as a process: one for each home, from taking the lock to leaving nothing behind. */

import { randomBytes } from 'node:crypto';
import { createRegistry } from '../agents/registry/registry.ts';
import { fetchHandOver } from '../api/hand-over.ts';
import { serve } from '../api/server.ts';
import { Subscriptions } from '../api/subscriptions.ts';
import { Checkpoints } from '../checkpoints/checkpoints.ts';
import { onChanges } from '../config/changes.ts';
import { loadConfig } from '../config/config.ts';
import { createDirectories, type Paths } from '../config/paths.ts';
import { Journal } from '../git/journal.ts';
import { runGit } from '../git/run-git.ts';
import { isLinked } from '../model/session.ts';
import { sweepLeftPlaceholders } from '../sandbox/left-placeholders.ts';
import { openStore } from '../store/store.ts';
import { systemClock as clock } from '../system/clock.ts';
import { tuneEngine } from '../system/engine.ts';
import { ownEnvironment } from '../system/environment.ts';
import { fileLog, type Log, rotateLogs, stackOf } from '../system/log.ts';
import { freeMemory } from '../system/memory.ts';
import { Processes } from '../system/processes.ts';
import { realPath } from '../system/real-path.ts';
import { BUILD, describeBuild } from '../version.ts';
import { alertCommand } from './alert-command.ts';
import { loadFingerprintKey } from './environment/fingerprint.ts';
import { Logins } from './environment/logins.ts';
import { FEATURES } from './features.ts';
import { createHandlers } from './handlers.ts';
import { becomeTheOne } from './home/lock.ts';
import { watchHome } from './home/watch.ts';
import { WatchedServers } from './moves/servers.ts';
import { AgentCatalog } from './profiles/catalog.ts';
import { type End, type Shutdown, shutDown } from './restart/shut-down.ts';
import { Attachments } from './runtime/attachments.ts';
import { Supervisor } from './runtime/supervisor.ts';
import { sweepRegularly } from './sessions/retention.ts';
import { snapshotsOf } from './snapshots.ts';
import { clearAway } from './stop.ts';

const ROTATE_MS = 60_000;

/** Resolves with how it has ended, or at once with null if another supervisor serves this home. */
export async function runDaemon(paths: Paths, onReady: () => Promise<unknown>): Promise<Shutdown | null> {
  createDirectories(paths);
  const lock = await becomeTheOne(paths, ownEnvironment());
  if (!lock) {
    await onReady();
    return null;
  }

  const log = fileLog(paths.supervisorLog);
  const handOver = await fetchHandOver(paths);
  const store = openStore(paths.store, log);
  const processes = new Processes(paths);
  const host = { processes, sockets: paths.sockets, files: paths.agentFiles, clock, log };
  const subscriptions = new Subscriptions();
  const logins = new Logins(paths.sockets);
  for (const login of [ownEnvironment(), ...(handOver?.logins ?? [])]) logins.note(login);
  const supervisor = new Supervisor({
    features: FEATURES,
    store,
    catalog: new AgentCatalog(createRegistry(host), () => loadConfig(paths)),
    attachments: new Attachments(paths.attachments),
    checkpoints: new Checkpoints(paths.checkpoints, ownEnvironment(), [paths.state]),
    journal: new Journal(paths.journal, ownEnvironment(), log),
    runGit,
    processes,
    paths,
    worktrees: paths.worktrees,
    scratch: paths.scratch,
    agentFiles: paths.agentFiles,
    ownDirectories: [paths.state, paths.config, paths.hosts].map((path) => realPath(path) ?? path),
    subscribers: subscriptions,
    environment: ownEnvironment(),
    fingerprintKey: loadFingerprintKey(paths.fingerprintKey),
    logins,
    inheritedValues: handOver?.values,
    clock,
    log,
    freeMemory,
    alert: alertCommand(() => loadConfig(paths), log),
    newId: () => randomBytes(6).toString('hex'),
  });

  let agentsLetGo: Promise<void> | undefined;
  let end: End = async () => {};
  const ending = new Promise<Shutdown>((resolve) => {
    end = (how) => {
      agentsLetGo ??= shutDown(supervisor, how).catch((error) => log(stackOf(error)));
      resolve(how);
      return agentsLetGo;
    };
  });
  // Ctrl+C is the person's.
  process.on('SIGTERM', () => end('signal')).on('SIGINT', () => end('stop'));
  process.on('SIGHUP', () => {});
  process.on('unhandledRejection', (error) => log(stackOf(error)));

  void supervisor.recover(handOver?.processes).then(async () => {
    await processes.endUnclaimed();
    const open = supervisor.sessions().filter(({ link }) => isLinked(link));
    sweepLeftPlaceholders(
      paths.agentFiles,
      open.map(({ id }) => id),
    );
  });
  const server = await serve({
    socket: paths.socket,
    handlers: createHandlers(supervisor, end),
    subscriptions,
    earlierResult: (callId) => store.calls.resultOf(callId),
    isOwnMark: (mark) => processes.hasMark(mark),
    isEnding: () => supervisor.phase === 'ending',
    onClient: (environment) => logins.note(environment),
    snapshots: snapshotsOf(supervisor),
    log,
  });
  log(`supervisor ${describeBuild(BUILD)} started, pid ${process.pid}`);
  keepLogsShort(paths, log);
  tuneEngine();
  const watched = new WatchedServers(supervisor);
  supervisor.servers = watched;
  const ignoreConfig = onChanges(paths.config, clock, log, () => {
    watched.sync();
    supervisor.scheduler?.wake();
  });
  watched.sync();
  const stopSweeping = sweepRegularly(supervisor, () => loadConfig(paths).store.keep);
  const stopWatchingHome = watchHome({ paths, server, logins, processes, clock, log });
  await onReady();

  const how = await ending;
  stopWatchingHome();
  stopSweeping();
  ignoreConfig();
  watched.stop();
  // Clients stay to the last: one that waits for a run is owed its receipt, and a hook its answer.
  await agentsLetGo;
  await server.close(how === 'restart');
  logins.close();
  if (how !== 'restart') await clearAway(paths);
  store.close();
  log(how === 'restart' ? 'supervisor ended for a restart' : 'supervisor stopped');
  lock.release();
  return how;
}

function keepLogsShort(paths: Paths, log: Log): void {
  try {
    rotateLogs(paths.logs, clock.now());
  } catch (error) {
    log(stackOf(error));
  }
  clock.after(ROTATE_MS, () => keepLogsShort(paths, log));
}
