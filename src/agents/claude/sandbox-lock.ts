/**
 * Claude Code's sandbox opens the paths that a repository's settings name, unless leaving it is forbidden. Told that,
 * the model would never ask to leave. So in such a repository it is forbidden only while a confined command runs.
 */
import type { ClaudeProcess } from './process.ts';
import { type SettingsStack, sharedSettings } from './restrictions.ts';
import { Fields, listAt, stringsAt } from './settings-files.ts';

export const PATH_OPENINGS = [
  'permissions.additionalDirectories',
  ...['allowWrite', 'allowRead', 'allow'].map((key) => `sandbox.filesystem.${key}`),
];

export class SandboxLock {
  private readonly confinedCalls = new Set<string>();
  /** Null where no lock is needed. */
  private target: { claude: ClaudeProcess; sandbox: Fields } | null = null;

  get isHeld(): boolean {
    return this.confinedCalls.size > 0;
  }

  /** For before each turn. `overlay` is what Claude Code has, or null if Reeve does not confine it. */
  async reset(claude: ClaudeProcess, overlay: Fields | null, stack: SettingsStack): Promise<void> {
    const sandbox = Fields.safeParse(overlay?.sandbox).data;
    const wasHeld = this.isHeld;
    this.confinedCalls.clear();
    this.target = sandbox && sharedSettings(stack).some(opensPaths) ? { claude, sandbox } : null;
    if (wasHeld && sandbox) await claude.call((query) => query.applyFlagSettings({ sandbox }));
  }

  /** For when a command has been approved. */
  async before(call: string, side: 'inside' | 'outside'): Promise<void> {
    if (!this.target) return;
    if (side === 'inside') this.confinedCalls.add(call);
    await this.set(side === 'inside');
  }

  async after(call: string): Promise<void> {
    if (this.confinedCalls.delete(call) && !this.isHeld) await this.set(false);
  }

  private async set(isLocked: boolean): Promise<void> {
    if (!this.target) return;
    const { claude, sandbox } = this.target;
    const settings = { sandbox: isLocked ? { ...sandbox, allowUnsandboxedCommands: false } : sandbox };
    await claude.call((query) => query.applyFlagSettings(settings));
  }
}

/** A rule about its own files counts too, as one of those may be a link. */
function opensPaths(fields: Fields): boolean {
  const hasRule = stringsAt(fields, 'permissions.allow').some((rule) => rule.startsWith('Edit('));
  return hasRule || PATH_OPENINGS.some((key) => listAt(fields, key).length > 0);
}
