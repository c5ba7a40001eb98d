import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Command, Option } from 'commander';
import { connect } from '../../api/connect.ts';
import { ApiConnection, checkMayAct } from '../../api/connection.ts';
import { resolvePaths } from '../../config/paths.ts';
import { serviceFor } from '../../config/service.ts';
import { restartRemotely } from '../../hosts/run-remotely.ts';
import { describeError, Problem } from '../../model/problem.ts';
import { describeWorkAtStake } from '../../model/restart.ts';
import { ownEnvironment } from '../../system/environment.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { describeBuild } from '../../version.ts';
import { defineGroup, printing, wantsJson } from '../core/command.ts';
import { chosenHost } from '../core/machine.ts';
import { otherBuild } from '../core/other-build.ts';
import { EXIT, type Printout, warn } from '../core/output.ts';

const LOG_LINES = 200;
/** Any failure has a service manager start it again. This one is `EX_TEMPFAIL`. */
const START_AGAIN = 75;

export function addDaemon(program: Command): void {
  const subcommand = defineGroup(
    program,
    'daemon',
    'control the supervisor, which otherwise starts on demand',
    'status',
  );

  subcommand('start', 'start it, unless it runs').action(
    printing(async () => statusOf(await connect(ownEnvironment()))),
  );
  subcommand('stop', 'pause all work, until `reeve resume --all`, and end it and its agents').action(
    printing(stop),
  );
  subcommand('restart', 'replace it with this build of Reeve; the sessions go on')
    .option('--now', 'do not wait for the sessions whose agents end with it')
    .addOption(new Option('--while-input-lasts', 'call the wait off when standard input ends').hideHelp())
    .action(printing(restart));
  subcommand('status', 'say whether it runs').action(printing(lookUp));
  subcommand('logs', 'print the end of its log').action(printing(logs));
  subcommand('install', 'write a systemd user unit or a launchd agent, so that it runs as a service').action(
    printing(install),
  );
  subcommand('run', 'run it in the foreground').action(run);
}

async function lookUp(): Promise<Printout> {
  const connection = await ApiConnection.open(ownEnvironment());
  if (connection) return statusOf(connection);
  const { findSupervisor } = await import('../../supervisor/home/lock.ts');
  return statusOf(await findSupervisor(resolvePaths(), ownEnvironment()));
}

function statusOf(connection: ApiConnection | null): Printout {
  if (!connection)
    return { json: { running: false, pid: null, version: null }, text: 'The supervisor is not running.' };
  connection.close();
  const { pid, version } = connection.supervisor;
  return {
    json: { running: true, pid, version, build: connection.build.id || null },
    text: [
      `The supervisor is running: version ${describeBuild(connection.build)}, pid ${pid}.`,
      otherBuild(connection.build) ?? [],
    ]
      .flat()
      .join(' '),
  };
}

async function stop(): Promise<Printout> {
  const { stopSupervisor } = await import('../../supervisor/stop.ts');
  const stopped = await stopSupervisor(ownEnvironment());
  const status = statusOf(null);
  if (!stopped) return status;
  if (stopped === 'was-ending') {
    const text =
      'The supervisor was ending already, so this paused nothing. Goals and runs may go on at its next start.';
    return { ...status, text };
  }
  const { paused, notPaused = [] } = stopped;
  const lines = paused
    ? paused.map(({ name, work }) => `  ${name}: ${work}`)
    : ['  any goals and messages that were under way'];
  const told = lines.length > 0 ? ['Paused until `reeve resume --all`:', ...lines] : [];
  if (notPaused.length > 0)
    told.push(
      `The store could not be written, so the work of ${notPaused.join(', ')} is not paused, and goes on at the next start. Check the free space.`,
    );
  return {
    json: { running: false, pid: null, version: null, paused: paused?.map(({ id }) => id) },
    text: ['Stopped the supervisor and its agents.', ...told].join('\n'),
  };
}

async function restart(
  { now, whileInputLasts }: { now?: boolean; whileInputLasts?: boolean },
  command: Command,
): Promise<Printout> {
  const host = chosenHost();
  if (host)
    return process.exit(await restartRemotely(host, { now, json: wantsJson(command) }, ownEnvironment()));
  const { replaceSupervisor } = await import('../../supervisor/restart/replace.ts');
  let told = '';
  const restarted = await replaceSupervisor(ownEnvironment(), {
    now,
    signal: whileInputLasts ? endOfInput() : undefined,
    onWaiting(records) {
      const names = records.map(describeWorkAtStake).join(', ');
      const why = told
        ? ''
        : ' A restart would cut that short. Ctrl+C calls it off, and --now does not wait.';
      if (names !== told) warn(cleanLine(`Waiting for ${names}.${why}`));
      told = names;
    },
  });
  const connection = await connect(ownEnvironment());
  const { json: status, text } = statusOf(connection);
  const { cut = [], caveat = [] } = restarted ?? {};
  const cutShort =
    cut.length > 0
      ? [
          `Cut short: ${cut.map(({ session }) => session.name).join(', ')}. \`reeve ls\` shows how they stand.`,
        ]
      : [];
  return {
    json: Object.assign({}, status, { cut: cut.map(({ session }) => session.id) }),
    text: [`${restarted ? 'Restarted' : 'Started'}. ${text}`, cutShort, caveat].flat().join('\n'),
    exitCode: otherBuild(connection.build) ? EXIT.failed : EXIT.done,
  };
}

/** Without a terminal, that is the only sign that the ssh which runs this has ended. */
function endOfInput(): AbortSignal {
  const ended = new AbortController();
  process.stdin.on('end', () => ended.abort(new Problem('failed', 'The restart is called off.')));
  process.stdin.resume().unref?.();
  return ended.signal;
}

async function logs(): Promise<Printout> {
  const { supervisorLog: path, logs: directory } = resolvePaths();
  const log = existsSync(path) ? readFileSync(path, 'utf8') : '';
  const lines = log.split('\n').filter(Boolean).slice(-LOG_LINES);
  return {
    json: { path, lines },
    text: [...lines, `This log and those of the agents are in ${directory}.`].join('\n'),
  };
}

async function install(): Promise<Printout> {
  const environment = ownEnvironment();
  checkMayAct(environment);
  const { SUPERVISOR_COMMAND } = await import('../../api/launch.ts');
  const { path, content, commands, note } = serviceFor(
    process.platform,
    [...SUPERVISOR_COMMAND],
    resolvePaths(),
    environment,
  );
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode: 0o600 });
  const steps = commands.map((command) => `  ${command}`);
  return {
    json: { path, commands },
    text: [`Wrote ${path}. When your sessions can pause, run:`, ...steps, ...(note ? ['', note] : [])].join(
      '\n',
    ),
  };
}

/** A client that started this process listens for one report: `ready`, or why not. */
async function run(): Promise<void> {
  const report = (text: string) =>
    new Promise((resolve) => (process.connected ? process.send?.(text, resolve) : resolve(null)));
  const { runDaemon } = await import('../../supervisor/daemon.ts');
  try {
    const how = await runDaemon(resolvePaths(), () => report('ready'));
    if (!how && !process.send) warn('A supervisor is running already. `reeve daemon stop` ends it.');
    if (how === 'restart') {
      if (!process.send) warn('`reeve daemon restart` has replaced this supervisor.');
      process.exit(START_AGAIN);
    }
  } catch (error) {
    await report(describeError(error));
    warn(describeError(error));
    process.exit(1);
  }
  process.exit();
}
