/**
 * `POST /hook`, by which a hook in an agent's settings reports. It is plain HTTP, so that the hook loads little.
 * The reply is lines: signs of life while a request waits, and at last `done` with what the hook is to print.
 */
import { connect } from 'node:net';
import { dirname } from 'node:path';
import { checkSocketDirectory, resolvePaths } from '../config/paths.ts';
import { sleep, systemClock } from '../system/clock.ts';
import type { Environment } from '../system/environment.ts';

export const HOOK_PATH = '/hook';
/** Of the report, not of Reeve: a hook reports to a supervisor of any build. */
export const HOOK_VERSION = '0.1.0';
export const COME_BACK = 'come-back';
export const DONE = 'done ';

const SILENCE_MS = 3000;
const RETRY_MS = 500;
const MOST_RETRIES = 120;

export interface HookReport {
  /** An agent or a profile. */
  agent: string;
  id: string;
  startedAt: number;
  environment: Environment;
  input: string;
}

interface Heard {
  output?: string;
  comesBack: boolean;
}

/** Empty unless a supervisor has answered in full. It never starts one. */
export async function callSupervisor(socket: string, report: HookReport): Promise<string> {
  const body = JSON.stringify({ version: HOOK_VERSION, pid: process.pid, ...report });
  const parent = process.ppid;
  for (let retries = 0; retries >= 0 && process.ppid === parent; retries -= 1) {
    checkSocketDirectory({ ...resolvePaths(), sockets: dirname(socket) });
    const { output, comesBack } = await post(socket, body, parent);
    if (output !== undefined) return output;
    if (comesBack) retries = MOST_RETRIES;
    if (retries > 0) await sleep(systemClock, RETRY_MS);
  }
  return '';
}

function post(path: string, body: string, parent: number): Promise<Heard> {
  return new Promise((resolve) => {
    const heard: Heard = { comesBack: false };
    let unfinished = '';
    const socket = connect(path).setEncoding('utf8');
    socket.setTimeout(SILENCE_MS, () => socket.destroy());
    socket.on('error', () => {});
    socket.on('close', () => resolve(heard));
    socket.on('data', (data) => {
      // An agent that was killed has not ended its hooks.
      if (process.ppid !== parent) socket.destroy();
      const lines = (unfinished + data).split('\n');
      unfinished = lines.pop() ?? '';
      heard.comesBack ||= lines.includes(COME_BACK);
      heard.output ??= lines.find((line) => line.startsWith(DONE))?.slice(DONE.length);
    });
    socket.write(`POST ${HOOK_PATH} HTTP/1.0\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  });
}
