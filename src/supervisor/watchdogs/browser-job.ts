import { browserFor } from '../../model/browser.ts';
import { describeError } from '../../model/problem.ts';
import { defineJob, type Job } from '../runtime/job.ts';
import { pageScreenshot, pageText } from './devtools.ts';
import { type Capture, captured, captureFailed } from './policy/browser.ts';

const CAPTURE_MS = 15_000;

/** Captures the page that a message waits for. */
export const browserCapture = defineJob('browser-capture', ({ session }) => {
  const message = session.watch?.capturingFor;
  if (message === undefined) return false;
  return {
    key: message,
    async start(job) {
      const cause = `the browser did not answer within ${CAPTURE_MS / 1000} s`;
      const giveUpAt = job.live.services.clock.now() + CAPTURE_MS;
      job.at(giveUpAt, () => job.apply((step) => captureFailed(step, message, cause)));
      const capture = await capturePage(job);
      job.apply((step) => captured(step, message, capture));
    },
    failed: (step, error) => captureFailed(step, message, describeError(error).replace(/\.$/, '')),
  };
});

async function capturePage({ live, signal }: Job): Promise<Capture> {
  const { id, capabilities, settings } = live.record.session;
  const browser = browserFor(live.services.catalog.watchdogs().browser, settings.browser);
  if (!browser) throw new Error('browser recovery is no longer set');
  const { page } = browser;
  if (browser.capture === 'text' || !capabilities.images)
    return { page, text: await pageText(browser, signal) };
  const base64 = await pageScreenshot(browser, signal);
  signal.throwIfAborted();
  return { page, images: live.services.attachments.save(id, [{ name: 'page.jpeg', base64 }]) };
}
