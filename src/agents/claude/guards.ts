/**
 * The hooks in a directory's settings that can block a tool. A goal's reviewer loads none of those settings, as the
 * session may have written them, so it gets these hooks as they were when the session started.
 */
import { relative } from 'node:path';
import { groupsIn, type HookGroup, hooksLeftBehind } from './left-behind.ts';
import type { SettingsStack } from './restrictions.ts';
import { isTrustedInClaude } from './trust.ts';

const EVENT = 'PreToolUse';

export class Guards {
  private readonly byDirectory = new Map<string, HookGroup[]>();

  /** The hooks to give Claude Code beside those that it finds, by event. */
  hooksFor(stack: SettingsStack, isSideCall: boolean): Record<string, HookGroup[]> {
    const { cwd, environment, isLoaded } = stack;
    if (isSideCall) {
      const known = this.byDirectory.get(cwd);
      return { [EVENT]: known ?? (isTrustedInClaude(cwd, environment) ? guardsOf(stack) : []) };
    }
    this.byDirectory.set(cwd, isLoaded ? guardsOf(stack) : []);
    return isLoaded ? hooksLeftBehind(stack) : {};
  }
}

function guardsOf(stack: SettingsStack): HookGroup[] {
  const found = stack.files.flatMap(({ isFound, fields }) => (isFound ? groupsIn(fields, EVENT) : []));
  return [...found, ...(hooksLeftBehind(stack)[EVENT] ?? [])];
}

/** Such a hook is a program, so unlike a rule it cannot be kept without trust. */
export function lostGuardsWarning({ files, cwd, isLoaded }: SettingsStack): string | null {
  const lost = files.find(
    ({ fields, isFound, isLeftBehind }) => (isFound || isLeftBehind) && groupsIn(fields, EVENT).length > 0,
  );
  if (isLoaded || !lost) return null;
  return `The hooks in ${relative(cwd, lost.path)} that could block a tool do not run, as the directory is not trusted. Its deny and ask rules hold. To be asked again, stop the session and resume it.`;
}
