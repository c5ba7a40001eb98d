import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { setImmediate } from 'node:timers/promises';
import { type WebSocket, WebSocketServer } from 'ws';
import type { z } from 'zod';
import { LIMITS } from '../model/limits.ts';
import { describeError, Problem } from '../model/problem.ts';
import { systemClock, waitAtMost } from '../system/clock.ts';
import type { Environment } from '../system/environment.ts';
import { parseJson } from '../system/json.ts';
import { type Log, stackOf } from '../system/log.ts';
import { BUILD, VERSION } from '../version.ts';
import { COUNTS_PATH, encodeCounts } from './counts.ts';
import { HOOK_PATH } from './hook-client.ts';
import { type ReceiveHook, serveHook } from './hook-server.ts';
import { type IsOwnMark, identify } from './identify-caller.ts';
import { checkAllowed, type Identity } from './identity.ts';
import type { EnvironmentUse } from './method.ts';
import { isMethod, METHODS, type Method, type Params, parseParams, type Result } from './methods.ts';
import { type Snapshots, Subscription, type Subscriptions } from './subscriptions.ts';
import { vocabularyOf } from './vocabulary.ts';
import { Call, encode, RESTARTING, STOPPED_ON_PURPOSE } from './wire.ts';

/** Only a client that is frozen takes this long. */
const LAST_READ_MS = 5000;

export interface Caller {
  /** The table of methods has let it through. */
  identity: Identity;
  callId: string | undefined;
  /** What the client said in `hello`. */
  environment: Environment | undefined;
  isResident?: boolean;
  /** From the table of methods. */
  environmentUse?: EnvironmentUse;
  /** The same for all calls of a connection, and resolves when that ends. */
  closed?: Promise<unknown>;
}

type AllHandlers = { [M in Method]: (params: Params<M>, caller: Caller) => Result<M> | Promise<Result<M>> };

/** The methods that concern the connection itself are answered here. */
export type Handlers = Omit<
  AllHandlers,
  | 'hello'
  | 'supervisor/describe'
  | 'overview/subscribe'
  | 'overview/more'
  | 'transcript/subscribe'
  | 'transcript/unsubscribe'
  | 'draft/subscribe'
> & {
  receiveHook: ReceiveHook;
};

interface ServerOptions {
  socket: string;
  handlers: Handlers;
  subscriptions: Subscriptions;
  snapshots: Snapshots;
  earlierResult(callId: string): unknown;
  isOwnMark: IsOwnMark;
  /** Then a new change gets no answer, so that its client repeats it with the next supervisor. */
  isEnding?(): boolean;
  /** Only for the person's clients. */
  onClient(environment: Environment): void;
  log: Log;
}

export interface ApiServer {
  /** On a new socket. Connections stay open. */
  listenAgain(): Promise<void>;
  /** Tells the clients not to start another supervisor. Unlike `close`, it leaves whatever is at the socket's path. */
  dismissClients(): void;
  /** With `comesBack`, the clients connect again and repeat the calls that were cut off. */
  close(comesBack?: boolean): Promise<void>;
}

/** By call id. A repeat that arrives on a new connection while the first still runs shares its result. */
type UnderWay = Map<string, Promise<unknown>>;

/** The caller must hold the supervisor's lock, since a socket that is already there is replaced. */
export async function serve(options: ServerOptions): Promise<ApiServer> {
  const http = createServer((request, response) => {
    if (request.url === COUNTS_PATH) response.end(encodeCounts(options.snapshots.counts()));
    else if (request.url === HOOK_PATH)
      void serveHook(request, response, { ...options, receive: options.handlers.receiveHook });
    else response.writeHead(426).end();
  });
  const server = new WebSocketServer({ server: http, maxPayload: LIMITS.callBytes });
  const underWay: UnderWay = new Map();
  server.on('connection', (socket) => serveConnection(socket, options, underWay));
  // It only repeats the errors that `listen` rejects with, or that cost one connection.
  server.on('error', (error) => options.log(`socket: ${error.message}`));
  async function listen(): Promise<void> {
    if (http.listening) http.close();
    rmSync(options.socket, { force: true });
    await once(http.listen(options.socket), 'listening');
    chmodSync(options.socket, 0o600);
  }
  function dismissClients(): void {
    for (const client of server.clients) client.close(STOPPED_ON_PURPOSE);
  }
  await listen();
  return {
    listenAgain: listen,
    dismissClients,
    async close(comesBack) {
      // Lets the reply to the call that has ended the supervisor go out first.
      await setImmediate();
      http.close();
      const clients = [...server.clients];
      for (const client of clients) client.close(comesBack ? RESTARTING : STOPPED_ON_PURPOSE);
      // What does not fit into the socket would end with this process.
      const behind = clients.filter(({ bufferedAmount }) => bufferedAmount > 0);
      await waitAtMost(
        systemClock,
        LAST_READ_MS,
        Promise.allSettled(behind.map((client) => once(client, 'close'))),
      );
    },
  };
}

function serveConnection(socket: WebSocket, options: ServerOptions, underWay: UnderWay): void {
  const subscription = new Subscription(socket, options.snapshots);
  const closed = new Promise((resolve) => socket.once('close', resolve));
  let greeting: Params<'hello'> | undefined;
  /** Once it is an agent's, a connection stays that agent's. */
  let identity: Identity = { type: 'person' };

  const handlers: AllHandlers = {
    ...options.handlers,
    hello: (params) => {
      greeting = params;
      if (identity.type === 'person') identity = identify(params, options.isOwnMark);
      if (identity.type === 'person' && params.environment) options.onClient(params.environment);
      return { version: VERSION, pid: process.pid };
    },
    'supervisor/describe': ({ build }) => ({
      build: BUILD,
      vocabulary: build === BUILD.id ? undefined : vocabularyOf(METHODS),
    }),
    'overview/subscribe': ({ limit }) => {
      subscription.followOverview(limit);
      return {};
    },
    'overview/more': ({ limit }) => {
      subscription.listMore(limit);
      return {};
    },
    'transcript/subscribe': ({ transcript, keepOthers }) => {
      if (!keepOthers) subscription.unfollowTranscripts();
      if (transcript) subscription.followTranscript(transcript);
      return {};
    },
    'draft/subscribe': () => {
      subscription.followDrafts();
      return {};
    },
    'transcript/unsubscribe': ({ transcript }) => {
      subscription.unfollowTranscript(transcript);
      return {};
    },
  };

  function dispatch<M extends Method>(method: M, params: z.infer<typeof Call>['params']): unknown {
    if (method !== 'hello' && !greeting) throw new Problem('usage', 'Call `hello` first.');
    checkAllowed(identity, METHODS[method].callers);
    const { callId, ...given } = params;
    const { environment, isResident } = greeting ?? {};
    const caller = {
      identity,
      callId,
      environment,
      isResident,
      closed,
      environmentUse: METHODS[method].environment,
    };
    const carryOut = () => handlers[method](parseParams(method, given), caller);
    if (!callId || !METHODS[method].changes) return carryOut();
    const earlier = underWay.get(callId) ?? options.earlierResult(callId);
    if (earlier) return earlier;
    if (options.isEnding?.()) return new Promise(() => {});
    const result = Promise.resolve(carryOut()).finally(() => underWay.delete(callId));
    underWay.set(callId, result);
    return result;
  }

  async function answer(text: string): Promise<object> {
    const { data: call } = Call.safeParse(parseJson(text));
    if (!call)
      return failure(null, -32600, new Problem('usage', 'Send a JSON-RPC call with an id and a method.'));
    if (call.byAgent && greeting && identity.type === 'person') identity = { type: 'agent' };
    if (!isMethod(call.method)) {
      return failure(
        call.id,
        -32601,
        new Problem('usage', `Reeve ${VERSION} has no method "${call.method}".`),
      );
    }
    try {
      return { id: call.id, result: await dispatch(call.method, call.params) };
    } catch (error) {
      if (error instanceof Problem) return failure(call.id, error.code === 'usage' ? -32602 : -32000, error);
      options.log(`${call.method}: ${stackOf(error)}`);
      const message = `The supervisor failed (${describeError(error)}). \`reeve daemon logs\` has the details.`;
      return failure(call.id, -32603, new Problem('failed', message));
    }
  }

  options.subscriptions.all.add(subscription);
  socket.on('close', () => options.subscriptions.all.delete(subscription));
  socket.on('error', (error) => options.log(`client: ${error.message}`));
  socket.on('message', async (data) => {
    if (socket.readyState === socket.OPEN) socket.send(encode(await answer(String(data))));
  });
}

function failure(id: string | number | null, code: number, problem: Problem): object {
  return { id, error: { code, message: problem.message, data: { problem: problem.code } } };
}
