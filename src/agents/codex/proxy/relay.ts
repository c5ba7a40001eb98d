/** Carries lines between a client and an app-server, as the bytes that they came as, until one of the two goes. */
import { isUtf8 } from 'node:buffer';
import type { Readable, Writable } from 'node:stream';
import { LIMITS } from '../../../model/limits.ts';
import { describeError, Problem } from '../../../model/problem.ts';
import { type Clock, waitAtMost } from '../../../system/clock.ts';
import { type Environment, pick } from '../../../system/environment.ts';
import { readLines } from '../../../system/lines.ts';
import { type Authority, tolerant } from './authority.ts';
import { parseEnvelope } from './envelope.ts';
import { OpenRequests } from './open-requests.ts';
import { OrderedOutput } from './ordered-output.ts';
import type { Server } from './server.ts';

const LAST_LINES_MS = 2000;
const OVERSIZED = `larger than ${LIMITS.agentRecordBytes / 2 ** 20} MiB`;

export interface RelayOptions {
  input: Readable;
  output: Writable;
  server: Server;
  authority: Authority;
  environment: Environment;
  clock: Clock;
  /** Settles when the proxy is told to end. */
  stopped: Promise<unknown>;
  warn(text: string): void;
}

/** Resolves once all is cleared up after the client. Rejects if the server went first. */
export async function relay(options: RelayOptions): Promise<void> {
  const { input, output, server, clock, stopped, warn } = options;
  const toClient = new OrderedOutput(output);
  const requests = new OpenRequests({
    authority: tolerant(options.authority, clock, warn),
    clock,
    environment: pick(options.environment, ['CODEX_HOME']),
    answer: (reply) => void server.send(Buffer.from(JSON.stringify(reply))),
  });

  async function carryFromClient(): Promise<void> {
    for await (const line of readLines(input, LIMITS.agentRecordBytes)) {
      // Codex passes over any other malformed line, but hangs up on one that is not UTF-8.
      if (!line || !isUtf8(line)) {
        warn(`A line from the client was ${line ? 'not UTF-8' : OVERSIZED}, so it was skipped.`);
        continue;
      }
      const envelope = parseEnvelope(line);
      if (!envelope || (await requests.fromClient(envelope))) await server.send(line);
    }
  }

  async function carryFromServer(): Promise<void> {
    for await (const line of server.lines) {
      const passOn = () => line && void toClient.add(line, true);
      const isForClient = requests.fromServer(line ? parseEnvelope(line) : undefined, passOn);
      if (line) await toClient.add(line, isForClient);
      else warn(`A line from Codex was ${OVERSIZED}, so it was skipped.`);
    }
  }

  const broke = (side: string) => (error: unknown) =>
    warn(`Cannot read from ${side} (${describeError(error)}).`);
  const outputBroke = new Promise((resolve) => output.on('error', resolve));
  const clientGone = Promise.race([carryFromClient().catch(broke('the client')), outputBroke, stopped]);
  const serverGone = carryFromServer()
    .catch(broke('Codex'))
    .then(() => toClient.flushed());
  const first = await Promise.race([clientGone.then(() => 'client'), serverGone.then(() => 'server')]);

  requests.clientLeft();
  const exitCode = await server.release();
  await waitAtMost(clock, LAST_LINES_MS, serverGone);
  if (!server.isShared) requests.withdrawAll();
  await requests.settled();
  if (first === 'client') return;
  const how = server.isShared
    ? 'closed the connection'
    : `ended${exitCode ? ` with exit code ${exitCode}` : ''}`;
  throw new Problem('failed', `Codex ${how}. Start the proxy again, and resume the thread.`);
}
