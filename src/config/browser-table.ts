/** The keys of browser recovery, in config.toml and in a task. */
import { z } from 'zod';
import { Browser, type BrowserSetting, ENDPOINT_PROTOCOLS, PAGE_PROTOCOLS } from '../model/browser.ts';
import { choice, oneOrMore, Switch, Text, table } from './fields.ts';

function address(protocol: RegExp, example: string) {
  const error = `this must be a whole address in quotes, as in "${example}".`;
  return z.string(error).trim().pipe(z.url({ protocol, error }));
}

const TOOLS = 'this must name the tools, as in ["browser.*"].';

export const BROWSER_KEYS = {
  tools: oneOrMore(z.array(Text.trim(), TOOLS).min(1, TOOLS)),
  endpoint: address(ENDPOINT_PROTOCOLS, 'http://127.0.0.1:9222'),
  page: address(PAGE_PROTOCOLS, 'http://localhost:3000/cart'),
  capture: choice(Browser.shape.capture.options),
};

export const BrowserTable = table({ ...BROWSER_KEYS, capture: BROWSER_KEYS.capture.default('text') });

/** Any of the keys, or just true or false. */
export const OwnBrowser = z
  .preprocess(
    (value) => (typeof value === 'boolean' ? { enabled: value } : value),
    table({ ...BROWSER_KEYS, enabled: Switch }).partial(),
  )
  .transform((keys): BrowserSetting => ({ ...keys, enabled: keys.enabled ?? true }));
