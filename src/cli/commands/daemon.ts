import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import { connect } from '../../api/connect.ts';
import { ApiConnection, checkMayAct } from '../../api/connection.ts';
import { resolvePaths } from '../../config/paths.ts';
import { serviceFor } from '../../config/service.ts';
import { describeError } from '../../model/problem.ts';
import { ownEnvironment } from '../../system/environment.ts';
import { VERSION } from '../../version.ts';
import { defineGroup, printing } from '../core/command.ts';
import { type Printout, warn } from '../core/output.ts';

const LOG_LINES = 200;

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
  subcommand('stop', 'interrupt all work and end it and its agents; sessions can be resumed').action(
    printing(stop),
  );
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
  const mismatch =
    version === VERSION ? '' : ` This is ${VERSION}: when its sessions can pause, run \`reeve daemon stop\`.`;
  return {
    json: { running: true, pid, version },
    text: `The supervisor is running: version ${version}, pid ${pid}.${mismatch}`,
  };
}

async function stop(): Promise<Printout> {
  const { stopSupervisor } = await import('../../supervisor/stop.ts');
  const wasRunning = await stopSupervisor(ownEnvironment());
  const status = statusOf(null);
  return wasRunning ? { ...status, text: 'Stopped the supervisor and its agents.' } : status;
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
    const hasServed = await runDaemon(resolvePaths(), () => report('ready'));
    if (!hasServed && !process.send) warn('A supervisor is running already. `reeve daemon stop` ends it.');
  } catch (error) {
    await report(describeError(error));
    warn(describeError(error));
    process.exit(1);
  }
  process.exit();
}
