/** A repository's hooks. Codex runs one only if the person has reviewed it there, and Reeve leaves it at that. */
import { join } from 'node:path';
import { z } from 'zod';
import { inMainCheckout } from '../../../git/layout.ts';
import { readJson } from '../../../system/files.ts';
import { configIn } from './repository.ts';
import { Table, tableAt } from './tables.ts';

export interface Hook {
  event: string;
  matcher: string | undefined;
  handler: Table;
  /** The record of its review: `trusted_hash`, and `enabled`. */
  state: Table;
}

const Groups = z.array(z.object({ matcher: z.string().optional(), hooks: z.array(Table).default([]) }));

/** It could approve in the person's place. */
export function isApproving({ event }: Hook): boolean {
  return event === 'PermissionRequest';
}

export function eventKey(event: string): string {
  return event.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase();
}

/** In a worktree Codex takes them from the main checkout. */
export function hooksIn(folders: string[], own: Table): Hook[] {
  const inMain = new Set(folders.map((folder) => inMainCheckout(folder) ?? folder));
  return [...inMain].flatMap((folder) => {
    const json = join(folder, 'hooks.json');
    return [
      ...hooksOf(json, readJson(json, Table) ?? {}, own),
      ...hooksOf(join(folder, 'config.toml'), configIn(folder), own),
    ];
  });
}

function hooksOf(file: string, content: Table, own: Table): Hook[] {
  return Object.entries(tableAt(content, 'hooks')).flatMap(([event, groups]) =>
    (Groups.safeParse(groups).data ?? []).flatMap(({ matcher, hooks }, group) =>
      hooks.map((handler, index) => {
        const state = tableAt(own, 'hooks', 'state', `${file}:${eventKey(event)}:${group}:${index}`);
        return { event, matcher, handler, state };
      }),
    ),
  );
}

/** As a thread's overrides, in which each hook has another key than in its file. */
export function hooksConfig(hooks: Hook[]): Table {
  const groups = new Map<string, Table[]>();
  const states = hooks.map(({ event, matcher, handler, state }) => {
    const earlier = groups.get(event) ?? [];
    groups.set(event, [...earlier, { matcher, hooks: [handler] }]);
    return [`/<session-flags>/config.toml:${eventKey(event)}:${earlier.length}:0`, state];
  });
  return { hooks: { ...Object.fromEntries(groups), state: Object.fromEntries(states) } };
}
