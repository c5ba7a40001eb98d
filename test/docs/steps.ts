/**
 * Follows the steps of a page at a terminal. "Do" has actions with commas between them: Wait, Enter, Esc, Tab, a `key`,
 * Type `text` or Find `session`. All that "You see" has as `code` must then be on the screen, with … for any text.
 */
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { TIMING } from '../../src/dashboard/core/guard.ts';
import { KEYS } from '../rig/dashboard.ts';
import type { Pty } from '../rig/pty.ts';
import type { Step } from './page.ts';

const NAMED_KEYS = { Wait: '', Enter: KEYS.enter, Esc: KEYS.escape, Tab: KEYS.tab };
const KEY = /^`(.)`$/;
/** How the last line tells of a key that did not count. */
const IGNORED = /^ ?Ignored /m;

/** A step with nothing to see must end the program. */
export async function follow(terminal: Pty, { action, sight }: Step): Promise<void> {
  const sights = [...sight.matchAll(/`([^`]+)`/g)].map(([, text]) => patternOf(text));
  let hasExited = false;
  void terminal.exited.then(() => {
    hasExited = true;
  });
  const hasWorked = () =>
    sights.length > 0 ? sights.every((seen) => seen.test(terminal.screen())) : hasExited;

  async function until(condition: () => boolean) {
    const state = () => condition() || terminal.screen();
    await expect.poll(state, { message: `${action} → ${sight}`, timeout: 120_000 }).toBe(true);
  }

  const actions = action.split(', ');
  for (const [index, part] of actions.entries()) {
    const key = KEY.exec(part)?.[1];
    if (!key) {
      await write(terminal, part);
      continue;
    }
    const isLast = index === actions.length - 1;
    // A busy machine can spoil a key's pauses. Only then is it pressed again, since a `y` too many would
    // answer the next request.
    do {
      await terminal.waitUntilGone(IGNORED);
      await sleep(TIMING.typingMs + 150);
      terminal.write(key);
      if (isLast) await until(() => hasWorked() || IGNORED.test(terminal.screen()));
    } while (isLast && !hasWorked() && IGNORED.test(terminal.screen()));
  }
  await until(hasWorked);
}

async function write(terminal: Pty, action: string): Promise<void> {
  if (action in NAMED_KEYS) return terminal.write(NAMED_KEYS[action]);
  const [, verb, text] = /^(type|find) `(.+)`$/i.exec(action) ?? [];
  if (!verb) throw new Error(`"${action}" is no action.`);
  if (verb.toLowerCase() === 'type') return terminal.write(text);
  terminal.write(`/${KEYS.ctrlU}${text}${KEYS.enter}`);
  await terminal.waitFor(new RegExp(`^ /${text} .*▸. ${text}`, 'ms'));
}

function patternOf(text: string): RegExp {
  const literal = text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  return new RegExp(literal.replaceAll(' … ', ' .*').replaceAll(' ', ' +'));
}
