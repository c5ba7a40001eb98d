/** The far end of a link: passes a client's calls to this machine's supervisor, with this machine's environment. */
import { homedir } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { openLocalChannel } from '../api/channel.ts';
import { connect } from '../api/connect.ts';
import { ApiConnection, checkMayAct, helloFrom } from '../api/connection.ts';
import { encode } from '../api/wire.ts';
import { resolvePaths } from '../config/paths.ts';
import { LIMITS } from '../model/limits.ts';
import { describeError } from '../model/problem.ts';
import { systemClock } from '../system/clock.ts';
import type { Environment } from '../system/environment.ts';
import { parseJson } from '../system/json.ts';
import { readLines } from '../system/lines.ts';
import { BUILD, VERSION } from '../version.ts';
import { ChangeBatcher } from './change-batcher.ts';
import { FAREWELL, GREETING, NOT_RUNNING, type RelayGreeting } from './relay-wire.ts';

const OWN_CALL = 'relay';

interface Options {
  environment: Environment;
  mayStart: boolean;
  input: Readable;
  output: Writable;
}

/** Resolves when either side has gone. */
export async function relay({ environment, mayStart, input, output }: Options): Promise<void> {
  const greet = (more: Partial<RelayGreeting>) =>
    output.write(`\n${GREETING}${JSON.stringify({ version: VERSION, build: BUILD, ...more })}\n`);
  try {
    checkMayAct(environment);
    const probe = await (mayStart ? connect : ApiConnection.open)(environment);
    probe?.close();
    if (!probe) return void greet({ trouble: NOT_RUNNING });
  } catch (error) {
    return void greet({ trouble: describeError(error) });
  }

  const channel = await openLocalChannel(resolvePaths(environment), true);
  // While the link is full, the supervisor sees a slow client, and sends a new snapshot afterwards.
  const batcher = new ChangeBatcher(systemClock, (line) => output.write(`${line}\n`) || channel.pause());
  output.on('drain', () => channel.resume());
  channel.onMessage = (text) => {
    const message = parseJson(text);
    const isOwn =
      typeof message === 'object' && message !== null && 'id' in message && message.id === OWN_CALL;
    if (!isOwn) batcher.pass(text, message);
  };
  channel.send(encode({ id: OWN_CALL, method: 'hello', params: helloFrom(environment, true) }));
  greet({ home: environment.HOME ?? homedir() });

  const forward = async () => {
    for await (const line of readLines(input, LIMITS.callBytes)) {
      if (!line) return;
      channel.send(line.toString());
    }
  };
  void forward()
    .catch(() => {})
    .finally(() => channel.close());
  const how = await channel.closed;
  batcher.flush();
  if (how === 'stopped') output.write(`${FAREWELL}\n`);
  input.destroy();
}
