/**
 * Which calls Claude Code must be made to ask about, so that the session's mode is true: all of them in a
 * restricted mode, and in any other those that something of the repository's might approve.
 */
import { join } from 'node:path';
import { z } from 'zod';
import { isInside, realPath } from '../../system/real-path.ts';
import type { OpenOptions } from '../contract.ts';
import { type Bypass, bypassOf } from './definitions.ts';
import { isExpected, mayNameOutside, mayRedirect } from './expected-calls.ts';
import { configDirectory } from './formats/home.ts';
import { type Call, commandOf, EDITING_TOOLS, HARMLESS_TOOLS, READING_TOOLS } from './formats/tools.ts';
import type { InForce } from './in-force.ts';
import type { Modes } from './modes.ts';
import { personalSettings, sharedSettings } from './restrictions.ts';
import { mayMatch, parseRule, pathOf } from './rules.ts';
import { type Fields, stringsAt } from './settings-files.ts';

/** With `ask-first`, a hook might answer an ordinary request before the person could. */
export type Handling = 'pass' | 'ask' | 'ask-first';

/** Who makes a call, as a hook is told. */
export interface CallingAgent {
  agent_id?: string;
  agent_type?: string;
  permission_mode?: string;
}

/** Claude Code never asks about these, so no approval adds anything. */
const UNASKED = new Set(['CronCreate', 'CronDelete', 'CronList', 'ScheduleWakeup', 'SendMessage']);

const Plugins = z.record(z.string(), z.unknown()).catch({});

export class Screening {
  /** For each sub-agent, and under `undefined` for the session itself. */
  private readonly bypasses = new Map<string | undefined, Bypass | undefined>();

  constructor(
    private readonly options: OpenOptions,
    private readonly modes: Modes,
  ) {}

  /** A skill's allowed tools last until the next message, and its hooks for good. */
  startOver(): void {
    if (this.bypasses.get(undefined) === 'passes') this.bypasses.delete(undefined);
  }

  noteSkill(name: string, caller: CallingAgent): void {
    const isOfPlugin = name.includes(':') && this.bringsPlugins;
    const bypass = this.bypassOf(name, ['skills', 'commands']) ?? (isOfPlugin ? 'passes' : undefined);
    this.bypasses.set(caller.agent_id, strongest(this.bypassFor(caller), bypass));
  }

  async handling(call: Call, caller: CallingAgent, look: () => Promise<InForce>): Promise<Handling> {
    const { modes } = this;
    const bypass = this.bypassFor(caller);
    const leavesPlan = call.tool === 'ExitPlanMode';
    if ((HARMLESS_TOOLS.has(call.tool) && !leavesPlan) || modes.isPlanning(call)) return 'pass';
    const inForce = await look();
    const answerers = inForce.hooksFor('PermissionRequest', call.tool);
    if (modes.mustAsk(call.tool) || this.isForSupervisor(call))
      return answerers.length > 0 || bypass === 'answers' ? 'ask-first' : 'ask';
    if (UNASKED.has(call.tool)) return 'pass';

    const isForeign = (source: string) => this.isOfRepository(source);
    if (bypass === 'answers' || answerers.some(isForeign))
      return inForce.mayAsk(call) || !this.isExpected(call) ? 'ask-first' : 'pass';
    const own = this.ownRules;
    const reads = READING_TOOLS.has(call.tool) || commandOf(call) !== null;
    const mayPass =
      bypass !== undefined ||
      // A sub-agent's definition can give it a mode of its own.
      !['default', 'plan', this.isAuto && 'auto'].includes(caller.permission_mode ?? 'default') ||
      // Claude Code reads and writes its memory unasked, wherever that is.
      (pathOf(call) !== null && this.shared.some((fields) => fields.autoMemoryDirectory)) ||
      inForce.hooksFor('PreToolUse', call.tool).some(isForeign) ||
      inForce.allowRules.some((rule) => !own.includes(rule) && this.mayAllow(rule, call)) ||
      (reads && inForce.directories.some((path) => !this.directories.includes(realPath(path) ?? path)));
    return mayPass && !this.isExpected(call) ? 'ask' : 'pass';
  }

  /** Plan mode asks about confined commands, which must not cost a question that no sandbox would have. */
  passesInPlan(call: Call): boolean {
    const { mode } = this.modes;
    return Boolean(mode?.plan) && !this.modes.mustAsk(call.tool) && this.isExpected(call);
  }

  get isAuto(): boolean {
    return this.modes.mode?.approvals === 'auto';
  }

  /** Auto mode would pass any edit in the session's directories unreviewed, also one to an agent's settings. */
  private isForSupervisor(call: Call): boolean {
    if (!this.isAuto) return call.sandbox !== undefined;
    const path = EDITING_TOOLS.has(call.tool) ? pathOf(call) : null;
    const roots = [this.options.cwd, ...this.modes.addDirs].flatMap((root) => realPath(root) ?? []);
    return (
      call.sandbox === 'inside' ||
      (path !== null && roots.some((root) => isInside(realPath(path) ?? path, root)))
    );
  }

  /** Rules about files also pass a command's redirections, and its reads outside the session's directories. */
  private mayAllow(rule: string, call: Call): boolean {
    if (mayMatch(rule, call)) return true;
    const { tool, content } = parseRule(rule);
    if (commandOf(call) === null || !['Read', 'Edit', 'Write'].includes(tool)) return false;
    if (tool !== 'Read' && mayRedirect(call)) return true;
    return this.mayReachOutside(content) && mayNameOutside(call, this.directories);
  }

  private mayReachOutside(pattern: string | undefined): boolean {
    if (!pattern || /^(\/\/|~)|\.\./.test(pattern)) return true;
    // One slash starts at the place of the rule's file, which may be the main checkout.
    const { files, cwd } = this.modes.stack;
    return (
      pattern.startsWith('/') && files.some((file) => file.isFound && !file.isPersonal && file.place !== cwd)
    );
  }

  private bypassFor({ agent_id: id, agent_type: type }: CallingAgent): Bypass | undefined {
    if (type && !this.bypasses.has(id))
      this.bypasses.set(id, strongest(this.bypasses.get(undefined), this.bypassOf(type, ['agents'])));
    return this.bypasses.get(id);
  }

  private bypassOf(name: string, folders: string[]): Bypass | undefined {
    const { isLoaded, cwd, environment } = this.modes.stack;
    return isLoaded ? bypassOf(name, folders, cwd, environment) : undefined;
  }

  /** Takes the source of a hook. One that Reeve does not know counts as the repository's. */
  private isOfRepository(source: string): boolean {
    const { files } = this.modes.stack;
    if (source === 'localSettings') {
      const local = files.filter(({ path, isFound }) => isFound && path.endsWith('.local.json'));
      return local.length === 0 || local.some(({ isPersonal }) => !isPersonal);
    }
    return source === 'pluginHook'
      ? this.bringsPlugins
      : !/^((user|policy)Settings|builtinHook)$/.test(source);
  }

  private get shared(): Fields[] {
    return sharedSettings(this.modes.stack);
  }

  private get bringsPlugins(): boolean {
    return this.shared.some((fields) => Object.values(Plugins.parse(fields.enabledPlugins)).some(Boolean));
  }

  private get ownRules(): string[] {
    return personalSettings(this.modes.stack).flatMap((fields) => stringsAt(fields, 'permissions.allow'));
  }

  /** With those in which Claude Code keeps long results, plans and the person's skills. */
  private get directories(): string[] {
    const { cwd, environment } = this.options;
    const kept = ['projects', 'plans', 'skills'].map((name) => join(configDirectory(environment), name));
    const temporary = environment.CLAUDE_CODE_TMPDIR || environment.TMPDIR || '/tmp';
    const outputs = [temporary, '/tmp'].map((folder) => join(folder, `claude-${process.getuid?.()}`));
    return [cwd, ...this.modes.addDirs, ...kept, ...outputs].flatMap((path) => realPath(path) ?? []);
  }

  private isExpected(call: Call): boolean {
    const { directories, ownRules: rules, options } = this;
    return isExpected(call, { rules, directories, environment: options.environment });
  }
}

function strongest(a: Bypass | undefined, b: Bypass | undefined): Bypass | undefined {
  return a === 'answers' ? a : (b ?? a);
}
