/** What a worktree lacks of the main checkout's hooks and instructions, because git ignores it or has yet to get it. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { inMainCheckout } from '../../git/layout.ts';
import { readText } from '../../system/files.ts';
import { Fields, lineageOf, listAt, type SettingsFiles } from './settings-files.ts';

const HookGroup = z.looseObject({
  matcher: z.string().optional(),
  hooks: z.array(z.looseObject({ type: z.string(), command: z.string().optional() })),
});
export type HookGroup = z.infer<typeof HookGroup>;

const INSTRUCTIONS = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];
const SCRIPT = /("?)\$\{?CLAUDE_PROJECT_DIR\}?("?)\/([\w./-]+)|(?<=^|\s)(\.\/[\w./-]+|\.claude\/[\w./-]+)/g;

export function groupsIn(fields: Fields, event: string): HookGroup[] {
  return listAt(fields, `hooks.${event}`).flatMap((group) => HookGroup.safeParse(group).data ?? []);
}

/** By event. A hook whose script is missing blocks nothing, so that is given again with the main checkout's. */
export function hooksLeftBehind({ cwd, files }: SettingsFiles): Record<string, HookGroup[]> {
  const twin = inMainCheckout(cwd);
  const hooks: Record<string, HookGroup[]> = {};
  if (!twin) return hooks;
  const found = files.filter(({ isFound }) => isFound);
  for (const { fields } of [...found, ...files.filter(({ isLeftBehind }) => isLeftBehind)]) {
    for (const event of Object.keys(Fields.safeParse(fields.hooks).data ?? {})) {
      const running = found.flatMap((file) => groupsIn(file.fields, event));
      for (const group of groupsIn(fields, event)) {
        const missing = group.hooks
          .map((hook) => (hook.command ? { ...hook, command: withScriptsOf(twin, cwd, hook.command) } : hook))
          .filter(
            (hook) =>
              !running.some(
                (other) =>
                  other.matcher === group.matcher && other.hooks.some((one) => isDeepStrictEqual(one, hook)),
              ),
          );
        if (missing.length > 0) hooks[event] = [...(hooks[event] ?? []), { ...group, hooks: missing }];
      }
    }
  }
  return hooks;
}

/** Holds the same place in the main checkout, for the hooks above. */
export const MAIN_CHECKOUT = 'REEVE_MAIN_CHECKOUT';

export function lacksScripts(found: SettingsFiles): boolean {
  return JSON.stringify(hooksLeftBehind(found)).includes(MAIN_CHECKOUT);
}

function withScriptsOf(twin: string, cwd: string, command: string): string {
  return command.replace(SCRIPT, (whole, open: string, close: string, inProject?: string, bare?: string) => {
    const script = inProject ?? bare ?? '';
    if (existsSync(join(cwd, script)) || !existsSync(join(twin, script))) return whole;
    return inProject ? `${open}$${MAIN_CHECKOUT}${close}/${script}` : `"$${MAIN_CHECKOUT}"/${script}`;
  });
}

export function instructionsLeftBehind({ cwd, trees }: SettingsFiles): string[] {
  if (!trees) return [];
  return lineageOf(cwd, trees.root)
    .reverse()
    .flatMap((place) => INSTRUCTIONS.map((name) => join(place, name)))
    .filter((path) => !existsSync(path))
    .flatMap((path) => {
      const original = trees.main + path.slice(trees.root.length);
      const text = readText(original);
      return text
        ? `Contents of ${original} (instructions for this project, from its main checkout):\n\n${text}`
        : [];
    });
}
