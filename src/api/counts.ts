/** `GET /counts`, the one thing served without WebSocket: tmux asks every few seconds, so it must load little. */
import { connect } from 'node:net';
import { checkSocketDirectory, type Paths } from '../config/paths.ts';
import type { Counts } from '../model/counts.ts';
import { Problem } from '../model/problem.ts';
import { isNobodyListening } from '../system/socket-errors.ts';

export const COUNTS_PATH = '/counts';

const WAIT_MS = 2000;

/** Null if no supervisor runs. It never starts one. */
export function fetchCounts(paths: Paths): Promise<Counts | null> {
  checkSocketDirectory(paths);
  return new Promise((resolve, reject) => {
    const fail = () =>
      reject(new Problem('unreachable', 'The supervisor does not answer. Run `reeve doctor`.'));
    let reply = '';
    const socket = connect(paths.socket).setEncoding('utf8');
    socket.setTimeout(WAIT_MS, () => socket.destroy(new Error('timed out')));
    socket.on('error', (error) => (isNobodyListening(error) ? resolve(null) : fail()));
    socket.on('data', (data) => {
      reply += data;
    });
    socket.on('end', () => {
      const counts = readCounts(new URLSearchParams(reply.split('\r\n\r\n')[1]));
      if (counts) resolve(counts);
      else fail();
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
