import { randomUUID } from 'node:crypto';
import { CutOff } from '../api/connection.ts';
import { LiveSource } from '../api/live-source.ts';
import { METHODS, type Method, type Params, type Result } from '../api/methods.ts';
import type { Host } from '../config/hosts.ts';
import { Problem } from '../model/problem.ts';
import type { Environment } from '../system/environment.ts';
import { SshRoute } from './ssh-route.ts';

/** Long enough to notice a silent link and to dial once more. Later than that, the supervisor refuses a decision. */
const DECISION_MS = 20_000;
const UNCONFIRMED_MS = 30 * 60_000;
/** For these, asking again after a failure repeats the call, and makes nothing new. */
const CREATING_METHODS: Method[] = ['message/send', 'session/create', 'grant/add'];
const DECIDING_METHODS: Method[] = ['request/decide', 'grant/always'];

/** The supervisor of another machine. Nothing waits here for a link that is down. */
export class RemoteSource extends LiveSource {
  /** Calls that may have taken effect, by what they asked. */
  private readonly unconfirmed = new Map<string, { callId: string; at: number }>();

  static to(host: Host, environment: Environment, mayStart = true): RemoteSource {
    return new RemoteSource(new SshRoute(host, environment), mayStart);
  }

  private constructor(
    readonly ssh: SshRoute,
    mayStart: boolean,
  ) {
    super(ssh, mayStart);
  }

  override async call<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    const { name } = this.ssh.host;
    const { reach } = this.state;
    if (reach.status !== 'connected' && method !== 'supervisor/start') {
      const why = reach.status === 'away' ? reach.reason : `${name} is not reached yet.`;
      throw new Problem('unreachable', METHODS[method].changes ? `Nothing was sent. ${why}` : why);
    }
    const key = CREATING_METHODS.includes(method) ? JSON.stringify([method, params]) : '';
    for (const [asked, { at }] of this.unconfirmed)
      if (Date.now() - at > UNCONFIRMED_MS) this.unconfirmed.delete(asked);
    const callId = this.unconfirmed.get(key)?.callId ?? randomUUID();
    this.unconfirmed.delete(key);
    const notAfter = DECIDING_METHODS.includes(method) ? Date.now() + DECISION_MS : undefined;
    try {
      return await this.repeating(method, notAfter ? { ...params, notAfter } : params, callId);
    } catch (error) {
      const isCut = error instanceof CutOff || (error instanceof Problem && error.code === 'unreachable');
      if (!isCut) throw error;
      if (key) this.unconfirmed.set(key, { callId, at: Date.now() });
      const caveat = METHODS[method].changes
        ? ' That may or may not have arrived: look when it is back.'
        : '';
      throw new Problem('unreachable', `The link to ${name} broke.${caveat}`);
    }
  }
}
