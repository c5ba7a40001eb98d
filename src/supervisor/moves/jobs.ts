import { describeError } from '../../model/problem.ts';
import type { Cancel } from '../../system/clock.ts';
import { isRunning } from '../../system/process-table.ts';
import type { AgentCatalog } from '../profiles/catalog.ts';
import type { Attendant, LiveSession, Services } from '../runtime/live-session.ts';
import { catchUp, comeBack } from '../step/elsewhere.ts';
import { storedOf } from './stored.ts';

const LOOK_MS = 1000;

/** Waits for the process that drives a session to end. */
export class ElsewhereAttendant implements Attendant {
  private cancel: Cancel | undefined;

  constructor(
    private readonly live: LiveSession,
    private readonly deps: Services,
  ) {}

  sync(): void {
    const { elsewhere, link } = this.live.record.session;
    // While hooks are listened to, their adapter tells of the end.
    const isAwaited = elsewhere?.how === 'process' || (elsewhere?.how === 'hooks' && link === 'stopped');
    if (!isAwaited) this.stop();
    else this.cancel ??= this.deps.clock.after(LOOK_MS, () => void this.look());
  }

  stop(): void {
    this.cancel?.();
    this.cancel = undefined;
  }

  private async look(): Promise<void> {
    const { cancel } = this;
    const { elsewhere } = this.live.record.session;
    const isHeld = elsewhere?.how === 'process' && elsewhere.holder && isRunning(elsewhere.holder);
    if (elsewhere?.how === 'hooks' && elsewhere.process && !isRunning(elsewhere.process))
      this.live.applyInTurn(comeBack);
    else if (!isHeld) await takeBack(this.live, this.deps.catalog).catch(() => {});
    if (this.cancel !== cancel) return;
    this.cancel = undefined;
    this.sync();
  }
}

/** Takes the session back with what happened meanwhile, unless another process still has it. */
export async function takeBack(live: LiveSession, catalog: AgentCatalog): Promise<void> {
  const { elsewhere } = live.record.session;
  if (elsewhere?.how !== 'process') return;
  const { history, stored } = storedOf(live, catalog);
  const driver = await history.driver(stored);
  // The interface that Reeve opened has ended, so a mere hint is about some other one.
  if (driver && (driver.isCertain || !elsewhere.holder)) return;
  const read = await history.read(stored).catch(describeError);
  live.applyInTurn((step) => {
    if (step.session.elsewhere !== elsewhere) return;
    if (typeof read === 'string') step.notice('warning', `What happened meanwhile cannot be shown. ${read}`);
    else catchUp(step, read.items, elsewhere.readUpTo);
    // One that Reeve has never run keeps the model that it had last.
    const model = typeof read !== 'string' && !step.session.mode && read.model;
    if (model) step.update({ settings: { ...step.session.settings, model } });
    comeBack(step);
  });
}
