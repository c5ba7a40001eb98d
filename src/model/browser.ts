/** Browser recovery as a session has it, over what the config says. */
import { z } from 'zod';

export const ENDPOINT_PROTOCOLS = /^https?$/;
export const PAGE_PROTOCOLS = /^(https?|file)$/;

export const Browser = z.object({
  tools: z.array(z.string().min(1)).min(1),
  endpoint: z.url({ protocol: ENDPOINT_PROTOCOLS }),
  page: z.url({ protocol: PAGE_PROTOCOLS }),
  capture: z.enum(['text', 'screenshot']),
});
export type Browser = z.infer<typeof Browser>;

/** What it leaves out comes from the config. */
export const BrowserSetting = Browser.partial().extend({ enabled: z.boolean() });
export type BrowserSetting = z.infer<typeof BrowserSetting>;

/** Undefined where it is off, or lacks something. */
export function browserFor(
  configured: Browser | undefined,
  own: BrowserSetting | undefined,
): Browser | undefined {
  return own?.enabled === false
    ? undefined
    : Browser.safeParse({ capture: 'text', ...configured, ...own }).data;
}

export function lackingIn(configured: Browser | undefined, own: BrowserSetting | undefined): string[] {
  return own?.enabled && !configured
    ? (['tools', 'endpoint', 'page'] as const).filter((key) => !own[key])
    : [];
}

/** Not yet cleaned. */
export function describeBrowser({ enabled, page }: BrowserSetting): string {
  return `browser recovery ${enabled ? (page ? `on, for ${page}` : 'on') : 'off'}`;
}
