/** The client's side of a restart: it waits for a good moment, ends the supervisor, and starts one of its own build. */
import { connect } from '../../api/connect.ts';
import { ApiConnection, CutOff, checkMayAct } from '../../api/connection.ts';
import { type HandOver, openOffer } from '../../api/hand-over.ts';
import { launchSupervisor } from '../../api/launch.ts';
import { type Paths, resolvePaths } from '../../config/paths.ts';
import { isRunByService } from '../../config/service.ts';
import type { SessionRecord } from '../../model/overview.ts';
import { Problem } from '../../model/problem.ts';
import { sleep, systemClock } from '../../system/clock.ts';
import type { Environment } from '../../system/environment.ts';
import { commandLineOf, findProcess, variablesOf } from '../../system/process-table.ts';
import { Processes } from '../../system/processes.ts';
import { BUILD, compareBuilds, describeBuild } from '../../version.ts';
import { untilEnded } from '../home/ended.ts';
import { findSupervisor } from '../home/lock.ts';
import { RestWatch } from './rest-watch.ts';

/** launchd starts a job at most every 10 s. */
const SERVICE_WAIT_MS = 15_000;

const HELD_SIGNALS = ['SIGINT', 'SIGHUP'];

const AFTER_FIRST_RELEASE =
  'Reopen any dashboard of 0.1.0, and ignore its advice to stop the supervisor. ' +
  'What the agents of 0.1.0 left running, such as a dev server, ends with them. ' +
  'A repository with agent settings may now need your trust before its next turn, so look at the inbox again.';

export interface RestartOptions {
  /** Does not wait for the sessions whose agents end with the supervisor. */
  now?: boolean;
  /** As in `hello`. */
  isResident?: boolean;
  onWaiting?(records: SessionRecord[]): void;
  /** Calls off the wait. */
  signal?: AbortSignal;
}

export interface Restarted {
  /** The sessions whose work it cut, as they were. */
  cut: SessionRecord[];
  /** What else the person should know. */
  caveat?: string;
}

/** Null if no supervisor was running, and it has only started one. */
export async function replaceSupervisor(
  environment: Environment,
  options: RestartOptions,
): Promise<Restarted | null> {
  checkMayAct(environment);
  const { now = false, isResident = false, onWaiting = () => {}, signal } = options;
  const paths = resolvePaths(environment);
  const first = await findSupervisor(paths, environment);
  first?.close();
  if (!first) {
    (await connect(environment, isResident)).close();
    return null;
  }
  checkNotNewer(first);

  const watch = new RestWatch(environment, isResident);
  try {
    for (;;) {
      if (!now) await watch.untilRested(onWaiting, signal);
      const cut = now ? await watch.atStake() : [];
      if (await tryToReplace(paths, environment, { now, isResident, replaced: first.supervisor.pid }))
        return {
          cut,
          caveat: first.understands('restart/hand-over', { now }) ? undefined : AFTER_FIRST_RELEASE,
        };
    }
  } finally {
    watch.close();
  }
}

function checkNotNewer({ build }: ApiConnection): void {
  if (compareBuilds(build, BUILD) !== 'newer') return;
  const cause = `The supervisor is ${describeBuild(build)}, which is newer than this Reeve, ${describeBuild(BUILD)}.`;
  throw new Problem('version', `${cause} Use that one, or run \`reeve daemon stop\` to go back.`);
}

/** False if the moment has passed, or another restart came between. */
async function tryToReplace(
  paths: Paths,
  environment: Environment,
  { now, isResident, replaced }: { now: boolean; isResident: boolean; replaced: number },
): Promise<boolean> {
  const offer = await openOffer(paths);
  if (!offer) return false;
  const open = () => ApiConnection.open(environment, isResident);
  let old: ApiConnection | null = null;
  // From here on, giving up would leave the sessions without a supervisor, and lose their variables.
  const ignore = () => {};
  for (const signal of HELD_SIGNALS) process.on(signal, ignore);
  try {
    old = await open();
    if (!old) throw new CutOff();
    const { pid } = old.supervisor;
    if (pid !== replaced && compareBuilds(old.build, BUILD) === 'same') return true;
    checkNotNewer(old);
    const running = findProcess(pid);
    const handOver = old.understands('restart/hand-over', { now })
      ? await old.call('restart/hand-over', { now })
      : endFirstRelease(paths, pid, environment);
    offer.give(handOver);
    await untilEnded(running);
    if (!isRunByService(pid, handOver.own) || !(await comesUp(open)))
      await launchSupervisor(handOver.own, paths);
    return true;
  } catch (error) {
    if (error instanceof Problem && error.code === 'conflict') return false;
    if (!(error instanceof CutOff)) throw error;
    throw new Problem('unreachable', 'The supervisor has ended meanwhile. `reeve daemon start` starts one.');
  } finally {
    for (const signal of HELD_SIGNALS) process.off(signal, ignore);
    old?.close();
    offer.close();
  }
}

/** Version 0.1.0 ends its agents at any signal that it can catch, and hands nothing over. */
function endFirstRelease(paths: Paths, pid: number, environment: Environment): HandOver {
  if (!/ daemon run$/.test(commandLineOf(pid))) {
    const cause = `The supervisor gives its pid as ${pid}, but that is no supervisor here.`;
    throw new Problem('failed', `${cause} Run this where it runs, outside any container.`);
  }
  const own = variablesOf(pid);
  const processes = new Processes(paths).running().map(({ key, pid }) => [key, variablesOf(pid)]);
  process.kill(pid, 'SIGKILL');
  return {
    own: Object.keys(own).length > 0 ? own : environment,
    values: [],
    logins: [],
    processes: Object.fromEntries(processes),
  };
}

async function comesUp(open: () => Promise<ApiConnection | null>): Promise<boolean> {
  for (
    const deadline = systemClock.now() + SERVICE_WAIT_MS;
    systemClock.now() < deadline;
    await sleep(systemClock, 50)
  ) {
    const connection = await open();
    connection?.close();
    if (connection) return true;
  }
  return false;
}
