import { randomUUID } from 'node:crypto';
import type { z } from 'zod';
import { checkSocketDirectory, resolvePaths } from '../config/paths.ts';
import { LIMITS } from '../model/limits.ts';
import { describeError, Problem } from '../model/problem.ts';
import type { Environment } from '../system/environment.ts';
import { parseJson } from '../system/json.ts';
import { isNobodyListening } from '../system/socket-errors.ts';
import { BUILD, describeBuild, FIRST_BUILD, VERSION } from '../version.ts';
import { type Channel, openLocalChannel } from './channel.ts';
import { ApiEvent } from './events.ts';
import FIRST_VOCABULARY from './first-vocabulary.json' with { type: 'json' };
import { checkAllowed, identityIn } from './identity.ts';
import { knownPart } from './known-part.ts';
import { METHODS, type Method, type Params, parseParams, type Result } from './methods.ts';
import { Silent } from './silence.ts';
import { unknownTerm, type Vocabulary } from './vocabulary.ts';
import { encode, FromSupervisor } from './wire.ts';

/** The call may or may not have taken effect. Repeating it with the same call id is safe. */
export class CutOff extends Problem {
  constructor() {
    super('unreachable', 'The connection to the supervisor was lost. `reeve daemon logs` may say why.');
  }
}

/** For a command that changes something without a supervisor to refuse it. */
export function checkMayAct(environment: Environment): void {
  checkAllowed(identityIn(environment), 'person');
}

export function helloFrom(environment: Environment, isResident: boolean): Params<'hello'> {
  return { version: VERSION, environment, pid: process.pid, isResident };
}

/** Between a supervisor's terms and its client's. What comes in is validated afterwards. */
interface Translation {
  /** The other machine's name. */
  host?: string;
  incoming(schema: z.ZodType, value: unknown): unknown;
  outgoing(schema: z.ZodType, value: unknown): unknown;
}

const AS_IT_IS: Translation = { incoming: (_, value) => value, outgoing: (_, value) => value };

interface Waiting {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** One connection to a supervisor, of whatever version. Every client calls through this. */
export class ApiConnection {
  supervisor: Result<'hello'> = { version: '', pid: 0 };
  /** The supervisor's, once it has been met. */
  build = BUILD;
  /** Whether the supervisor has sent something that this build cannot read. */
  hasLeftOut = false;
  onEvent: (event: ApiEvent) => void = () => {};
  readonly closed: Promise<'stopped' | 'lost'>;
  private readonly waiting = new Map<unknown, Waiting>();
  /** Only of another build. */
  private vocabulary: Vocabulary | undefined;
  private lastId = 0;
  private lastSeq = 0;

  /** The environment says which supervisor, and is what agents are started with. Null if none runs. */
  static async open(environment: Environment, isResident = false): Promise<ApiConnection | null> {
    const paths = resolvePaths(environment);
    checkSocketDirectory(paths);
    try {
      const connection = new ApiConnection(await openLocalChannel(paths, isResident), environment);
      const hello = connection.call('hello', helloFrom(environment, isResident));
      [connection.supervisor] = await Promise.all([hello, connection.meet()]);
      return connection;
    } catch (error) {
      if (isNobodyListening(error) || error instanceof CutOff) return null;
      if (error instanceof Silent) throw error;
      const cause = `The supervisor does not answer on ${paths.socket} (${describeError(error)}).`;
      throw new Problem('unreachable', `${cause} \`reeve daemon logs\` may say why.`);
    }
  }

  constructor(
    readonly channel: Channel,
    private readonly environment: Environment,
    private readonly translation = AS_IT_IS,
  ) {
    channel.onMessage = (text) => this.receive(text);
    this.closed = channel.closed;
    void channel.closed.then(() => {
      for (const { reject } of this.waiting.values()) reject(new CutOff());
    });
  }

  /** Learns the supervisor's build, and what it can be asked. */
  async meet(): Promise<void> {
    const { build, vocabulary } = await this.call('supervisor/describe', { build: BUILD.id }).catch(
      (error) => {
        if (!(error instanceof Problem && error.code === 'usage')) throw error;
        return { build: FIRST_BUILD, vocabulary: FIRST_VOCABULARY };
      },
    );
    this.build = build;
    this.vocabulary = vocabulary;
  }

  understands<M extends Method>(method: M, params: Params<M>): boolean {
    return this.lacking(method, params) === undefined;
  }

  async call<M extends Method>(
    method: M,
    params: Params<M>,
    callId: string = randomUUID(),
  ): Promise<Result<M>> {
    const { changes, callers, params: asked, result } = METHODS[method];
    const identity = identityIn(this.environment);
    // The supervisor decides, but one of 0.1.0, here or on a host, refuses nobody.
    checkAllowed(identity, callers);
    this.checkUnderstood(method, params);
    const checked = this.translation.outgoing(asked, parseParams(method, params));
    if (!this.channel.isOpen) throw new CutOff();
    const id = ++this.lastId;
    const byAgent = identity.type !== 'person' || undefined;
    const text = encode({ id, method, byAgent, params: Object.assign({}, checked, changes && { callId }) });
    // The supervisor would close the connection, which looks like a crash.
    if (Buffer.byteLength(text) > LIMITS.callBytes)
      throw new Problem('usage', 'That comes to more than the 16 MiB that Reeve takes at once. Split it.');
    this.channel.send(text);
    const reply = new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
    const known = this.read(result, await reply.finally(() => this.waiting.delete(id)));
    if (known) return known.data;
    throw new Problem(
      'version',
      `The supervisor's answer to ${method} cannot be read. It is ${describeBuild(this.build)}: use that Reeve.`,
    );
  }

  close(): void {
    this.channel.close();
  }

  private lacking(method: Method, params: unknown): string | undefined {
    if (!this.vocabulary) return undefined;
    const known = this.vocabulary[method];
    if (known === undefined) return method;
    const term = unknownTerm(METHODS[method].params, params, known);
    return term && `${method} with ${term}`;
  }

  private checkUnderstood(method: Method, params: unknown): void {
    const lacking = this.lacking(method, params);
    if (!lacking) return;
    const { host } = this.translation;
    const cause = `The supervisor${host ? ` on ${host}` : ''} is an older Reeve, which lacks ${lacking}.`;
    const cure = host
      ? `Upgrade Reeve there, then run \`reeve daemon restart --host ${host}\`.`
      : '`reeve daemon restart` replaces it, and the sessions go on.';
    throw new Problem('version', `${cause} ${cure}`);
  }

  /** Null if it does not fit. Of what another build sends, the known part is enough. */
  private read<T>(schema: z.ZodType<T>, sent: unknown): { data: T } | null {
    const value = this.translation.incoming(schema, sent);
    const whole = schema.safeParse(value);
    if (whole.success || !this.vocabulary) return whole.success ? whole : null;
    this.hasLeftOut = true;
    const part = schema.safeParse(knownPart(schema, value));
    return part.success ? part : null;
  }

  /** After a gap or an unreadable message, only a new connection with new snapshots can be trusted. */
  private receive(text: string): void {
    const { data: message } = FromSupervisor.safeParse(parseJson(text));
    if (!message) this.close();
    else if ('error' in message) {
      this.waiting.get(message.id)?.reject(new Problem(message.error.data.problem, message.error.message));
    } else if ('id' in message) this.waiting.get(message.id)?.resolve(message.result);
    else {
      const event = this.read(ApiEvent, message.params.event);
      if (message.params.seq !== ++this.lastSeq || !(event || this.vocabulary)) this.close();
      else if (event) this.onEvent(event.data);
    }
  }
}
