/** What the palette offers for a session's browser recovery: on, off, or what is typed. */
import { Browser, BrowserSetting, describeBrowser } from '../../model/browser.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { type PaletteChoice, type Topic, type TopicInput, typedChoice } from '../palette/topics.ts';
import { changeSettings } from '../session/settings.ts';

const EXAMPLE = 'http://localhost:3000/cart http://127.0.0.1:9222 playwright.*';
const HOW = `Type a page, then the endpoint and the tools if config.toml lacks them: ${EXAMPLE}`;

export const BROWSER_RECOVERY: Topic = { title: 'Browser recovery for', offer };

function offer({ session, typed }: TopicInput): PaletteChoice[] | string {
  const set = (browser: BrowserSetting) => ({ effect: changeSettings(session, { browser }) });
  const switches = [true, false]
    .map(
      (enabled): PaletteChoice => ({
        kind: 'value',
        title: enabled ? 'on' : 'off',
        detail: enabled
          ? 'Or type: PAGE [ENDPOINT] [TOOL…] [screenshot]'
          : 'A failed browser tool is left to the agent.',
        label: session.settings.browser?.enabled === enabled ? 'now' : '',
        outcome: set({ enabled }),
      }),
    )
    .filter(({ title }) => title.startsWith(typed));
  if (switches.length > 0) return switches;
  const browser = settingIn(typed);
  return browser ? [typedChoice(`Set ${cleanLine(describeBrowser(browser))}`, set(browser))] : HOW;
}

function settingIn(typed: string): BrowserSetting | undefined {
  const [page, ...rest] = typed.trim().split(/\s+/);
  const endpoint = rest.find((word) => word.includes('://'));
  const capture = Browser.shape.capture.options.find((word) => rest.includes(word));
  const tools = rest.filter((word) => word !== endpoint && word !== capture);
  const keys = { enabled: true, page, ...(endpoint && { endpoint }), ...(capture && { capture }) };
  return BrowserSetting.safeParse({ ...keys, ...(tools.length > 0 && { tools }) }).data;
}
