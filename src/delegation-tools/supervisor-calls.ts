/** Calls a supervisor that may be restarting. It never starts one, which would then be an agent's offspring. */
import { randomUUID } from 'node:crypto';
import { ApiConnection, CutOff } from '../api/connection.ts';
import type { Method, Params, Result } from '../api/methods.ts';
import { Problem } from '../model/problem.ts';
import { type Clock, sleep } from '../system/clock.ts';
import type { Environment } from '../system/environment.ts';

/** Less than the minute after which agents give up on a tool. */
const PATIENCE_MS = 45_000;
const RETRY_MS = 200;

const AWAY =
  "Reeve's supervisor is not running. Make the very same call again later: it takes effect only once. If that fails too, ask the user to run `reeve daemon start`.";

export class SupervisorCalls {
  /** The ids of the calls whose outcome the model has not learnt. A repeat gets the same, and so takes effect once. */
  private readonly unsettled = new Map<string, string>();

  constructor(
    private readonly environment: Environment,
    private readonly clock: Clock,
  ) {}

  /** `signal` is aborted when the agent no longer waits for the answer. */
  async call<M extends Method>(method: M, params: Params<M>, signal: AbortSignal): Promise<Result<M>> {
    const key = JSON.stringify([method, params]);
    const callId = this.unsettled.get(key) ?? randomUUID();
    this.unsettled.set(key, callId);
    const deadline = this.clock.now() + PATIENCE_MS;
    while (!signal.aborted && this.clock.now() < deadline) {
      const connection = await ApiConnection.open(this.environment, true);
      try {
        if (connection) {
          const result = await connection.call(method, params, callId);
          if (!signal.aborted) this.unsettled.delete(key);
          return result;
        }
      } catch (error) {
        if (!(error instanceof CutOff)) {
          this.unsettled.delete(key);
          throw error;
        }
      } finally {
        connection?.close();
      }
      await sleep(this.clock, RETRY_MS);
    }
    throw new Problem('unreachable', AWAY);
  }
}
