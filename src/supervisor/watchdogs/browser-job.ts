import { describeError } from '../../model/problem.ts';
import type { Attendant, LiveSession, Services } from '../runtime/live-session.ts';
import { pageScreenshot, pageText } from './devtools.ts';
import { type Capture, captured, captureFailed } from './policy/browser.ts';

const CAPTURE_MS = 15_000;

/** Captures the page that a message waits for. A new supervisor starts that over. */
export class BrowserAttendant implements Attendant {
  private job: { message: string; abort: AbortController } | undefined;

  constructor(
    private readonly live: LiveSession,
    private readonly deps: Services,
  ) {}

  sync(): void {
    const message = this.live.record.session.watch?.capturingFor;
    if (message === this.job?.message) return;
    this.stop();
    if (message === undefined) return;
    const abort = new AbortController();
    this.job = { message, abort };
    const giveUp = () => abort.abort(new Error(`the browser did not answer within ${CAPTURE_MS / 1000} s`));
    const cancel = this.deps.clock.after(CAPTURE_MS, giveUp);
    void this.capture(abort.signal)
      .finally(cancel)
      .then(
        (capture) => this.live.applyInTurn((step) => captured(step, message, capture)),
        (error) => {
          const cause = describeError(abort.signal.reason ?? error).replace(/\.$/, '');
          this.live.applyInTurn((step) => captureFailed(step, message, cause));
        },
      );
  }

  stop(): void {
    this.job?.abort.abort();
    this.job = undefined;
  }

  private async capture(signal: AbortSignal): Promise<Capture> {
    const { id, capabilities } = this.live.record.session;
    const { browser } = this.deps.catalog.watchdogs();
    if (!browser) throw new Error('config.toml no longer has [watchdogs.browser]');
    const { page } = browser;
    if (browser.capture === 'text' || !capabilities.images)
      return { page, text: await pageText(browser, signal) };
    const base64 = await pageScreenshot(browser, signal);
    signal.throwIfAborted();
    return { page, images: this.deps.attachments.save(id, [{ name: 'page.jpeg', base64 }]) };
  }
}
