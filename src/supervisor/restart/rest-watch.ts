import { CutOff } from '../../api/connection.ts';
import { untilRestarted } from '../../api/hand-over.ts';
import { LiveSource } from '../../api/live-source.ts';
import { localRoute } from '../../api/route.ts';
import { type Paths, resolvePaths } from '../../config/paths.ts';
import type { Overview, SessionRecord } from '../../model/overview.ts';
import { Problem } from '../../model/problem.ts';
import { restsByItself, workAtStake } from '../../model/restart.ts';
import type { Environment } from '../../system/environment.ts';

/** Follows the sessions whose work a restart would cut. Until it is closed, their next turns are held back. */
export class RestWatch {
  private readonly source: LiveSource;
  private readonly paths: Paths;
  /** What was last asked of the supervisor, and on which connection. */
  private asked: { held: boolean; reach: object } | undefined;

  constructor(environment: Environment, isResident: boolean) {
    this.source = new LiveSource(localRoute(environment, { isResident }), false);
    this.paths = resolvePaths(environment);
  }

  async atStake(): Promise<SessionRecord[]> {
    return (await this.ready()).records.filter(workAtStake);
  }

  /** `onWaiting` hears of every change until then. */
  async untilRested(onWaiting: (records: SessionRecord[]) => void, signal?: AbortSignal): Promise<void> {
    const { source } = this;
    await this.ready();
    let unsubscribe = () => {};
    await new Promise<void>((resolve, reject) => {
      const check = () => {
        const { reach, overview } = source.state;
        if (reach.status === 'away' && reach.needsPerson) reject(new Problem('unreachable', reach.reason));
        if (reach.status !== 'connected' || !overview) return;
        const atStake = overview.records.filter(workAtStake);
        // The others must not stand still for a wait that may last all night.
        this.holdTurns(atStake.every(restsByItself), reach);
        if (atStake.length === 0) resolve();
        else onWaiting(atStake);
      };
      if (signal?.aborted) reject(signal.reason);
      signal?.addEventListener('abort', () => reject(signal.reason));
      unsubscribe = source.subscribe(check);
      check();
    }).finally(() => unsubscribe());
  }

  close(): void {
    this.source.close();
  }

  /** Another restart may end the supervisor just as this one first looks. */
  private async ready(): Promise<Overview> {
    try {
      return await this.source.ready();
    } catch (error) {
      const wasRestarting = await untilRestarted(this.paths);
      if (!wasRestarting && !(error instanceof CutOff)) throw error;
      return this.source.ready();
    }
  }

  private holdTurns(held: boolean, reach: object): void {
    if (this.asked?.held === held && this.asked.reach === reach) return;
    this.asked = { held, reach };
    // Version 0.1.0 cannot. The wait for it is only longer.
    this.source.call('restart/hold-turns', { held }).catch(() => {});
  }
}
