import type { OverviewChange } from '../../model/overview.ts';
import type { Run } from '../../model/run.ts';
import type { Runner } from '../runtime/runner.ts';
import { Conductor, type ConductorDependencies } from './jobs.ts';

/** The runs that are under way, by their sessions. */
export class Conductors {
  private readonly bySession = new Map<string, Conductor>();

  constructor(private readonly deps: Omit<ConductorDependencies, 'onClosed'>) {}

  of(session: string): Conductor | undefined {
    return this.bySession.get(session);
  }

  add(run: Run, runner: Runner): void {
    const onClosed = () => this.bySession.delete(run.session);
    this.bySession.set(run.session, new Conductor(run, runner, { ...this.deps, onClosed }));
  }

  follow(changes: OverviewChange[]): void {
    for (const change of changes) if ('session' in change) this.of(change.session)?.notice();
  }

  /** Resolves once the run of this session, if there is one, has its receipt. */
  async interrupt(session: string, reason: string): Promise<void> {
    const conductor = this.of(session);
    conductor?.end({ state: 'interrupted', reason });
    await conductor?.closed;
  }

  interruptAll(reason: string): Promise<unknown> {
    return Promise.allSettled([...this.bySession.keys()].map((session) => this.interrupt(session, reason)));
  }

  stop(): void {
    for (const conductor of this.bySession.values()) conductor.stop();
  }
}
