/** `GET /counts`, the one thing served without WebSocket: tmux asks every few seconds, so it must load little. */
import { connect } from 'node:net';
import { checkSocketDirectory, type Paths } from '../config/paths.ts';
import type { Counts } from '../model/counts.ts';
import { Problem } from '../model/problem.ts';
import { isNobodyListening } from '../system/socket-errors.ts';
import { firstAnswer, Silent, tellCommand } from './silence.ts';

export const COUNTS_PATH = '/counts';

/** Null if no supervisor runs. It never starts one. */
export async function fetchCounts(paths: Paths): Promise<Counts | null> {
  checkSocketDirectory(paths);
  try {
    return await firstAnswer(paths, (giveUp) => ask(paths.socket, giveUp), tellCommand);
  } catch (error) {
    if (isNobodyListening(error)) return null;
    if (error instanceof Silent) throw error;
    throw new Problem('unreachable', 'The supervisor does not answer. Run `reeve doctor`.');
  }
}

function ask(path: string, signal: AbortSignal): Promise<Counts> {
  return new Promise((resolve, reject) => {
    let reply = '';
    const socket = connect({ path, signal }).setEncoding('utf8');
    socket.on('error', reject);
    socket.on('data', (data) => {
      reply += data;
    });
    socket.on('end', () => {
      const counts = readCounts(new URLSearchParams(reply.split('\r\n\r\n')[1]));
      if (counts) resolve(counts);
      else reject(new Error('The reply cannot be read.'));
    });
    socket.write(`GET ${COUNTS_PATH} HTTP/1.0\r\n\r\n`);
  });
}

export function encodeCounts(counts: Counts): string {
  return new URLSearchParams(Object.entries(counts)).toString();
}

function readCounts(fields: URLSearchParams): Counts | null {
  const read = (name: keyof Counts) => Number(fields.get(name) ?? Number.NaN);
  const counts = {
    needsYou: read('needsYou'),
    working: read('working'),
    failed: read('failed'),
    idle: read('idle'),
    stopped: read('stopped'),
    requests: read('requests'),
  };
  return Object.values(counts).every(Number.isInteger) ? counts : null;
}
