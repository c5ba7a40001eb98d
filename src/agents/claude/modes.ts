/**
 * Between Reeve's settings and those of Claude Code. Short of `--approvals auto` it runs in its `default` or `plan`
 * mode, in which it asks; what the person's own mode would allow is reported, for the supervisor to allow.
 */
import { dirname, join, resolve } from 'node:path';
import type { PermissionMode } from '@anthropic-ai/claude-agent-sdk';
import { z } from 'zod';
import { describeError, Problem } from '../../model/problem.ts';
import { type Mode, modeFrom, type Settings } from '../../model/session.ts';
import { refuseWithoutSandbox } from '../../sandbox/probe.ts';
import { expandHome } from '../../system/environment.ts';
import type { Emit, OpenOptions } from '../contract.ts';
import { configDirectory } from './formats/home.ts';
import { type Call, EDITING_TOOLS, HARMLESS_TOOLS, READING_TOOLS } from './formats/tools.ts';
import { overlayFor } from './overlay.ts';
import { forbidsFullAccess, hasOwnAutoMode, ownMode } from './own-mode.ts';
import type { ClaudeProcess } from './process.ts';
import { personalSettings, type SettingsStack } from './restrictions.ts';
import type { Sandbox } from './sandbox.ts';
import { Fields, readSettingsFiles, stringsAt, withValue } from './settings-files.ts';

const Effort = z.enum(['low', 'medium', 'high', 'xhigh', 'max']);

/** A repository can put its own pages in the folder for plans. */
const PLAN_NAME = /\/[^/]+-[^/]+-[^/]+\.md$/;

const Report = z.object({
  effective: z.object({ model: z.string().optional(), plansDirectory: z.string().optional() }),
  sources: z.array(z.object({ source: z.string(), settings: Fields })),
  applied: z.object({ model: z.string(), effort: z.string().nullable().catch(null) }),
  errors: z.array(z.object({ file: z.string().default('settings'), path: z.string().default('') })).catch([]),
});
type Report = z.infer<typeof Report>;

export class Modes {
  /** What is in force. */
  mode: Mode | null = null;
  /** What was asked for, where Reeve's overlay follows that rather than what is in force. */
  private asked: Pick<Mode, 'addDirs' | 'sandboxed'> = { addDirs: [] };
  /** When a plan is approved, or another model is picked, Claude Code falls back to its `default` mode. */
  private wantsAuto = false;
  private plansDirectory: string | undefined;
  private requestedModel: string | undefined;
  /** What Claude Code was last given on top of its own settings. */
  private overlay: Fields;

  constructor(
    private readonly options: OpenOptions,
    public stack: SettingsStack,
    readonly sandbox: Sandbox,
    private readonly emit: Emit,
  ) {
    this.requestedModel = options.settings.model;
    this.overlay = overlayFor(stack, options.settings.sandbox);
  }

  get addDirs(): string[] {
    return this.mode?.addDirs ?? [];
  }

  /** The sandbox is on Reeve's terms, and not only on in the person's settings. */
  get confines(): boolean {
    return Boolean(this.asked.sandboxed);
  }

  /** Whether the mode itself has Claude Code ask, even if a rule or its own judgement would let the call pass. */
  mustAsk(tool: string): boolean {
    const { mode } = this;
    if (HARMLESS_TOOLS.has(tool) || READING_TOOLS.has(tool)) return false;
    return !mode || isRestricted(mode) || (mode.plan && EDITING_TOOLS.has(tool));
  }

  isPlanning({ input: { file_path: path } }: Call): boolean {
    if (!this.mode?.plan || typeof path !== 'string' || !PLAN_NAME.test(path)) return false;
    const plans = this.plansDirectory ?? join(configDirectory(this.options.environment), 'plans');
    return dirname(this.absolute(path)) === this.absolute(plans);
  }

  async apply(claude: ClaudeProcess, settings: Settings): Promise<void> {
    const effortLevel = effortOf(settings);
    const report = await readSettings(claude);
    const managed = report.sources.find(({ source }) => source === 'policySettings')?.settings ?? {};
    await this.readFiles(managed);
    const wanted = modeFrom({ ...ownMode(this.stack), ...settings }, report.applied.model);
    if (wanted.sandboxed) await refuseWithoutSandbox(this.options.environment);
    const overlay = this.overlayIn(wanted);
    // Also when it was asked for before, as `/model` may have switched it since.
    if (settings.model !== undefined || this.requestedModel !== undefined) {
      await this.switchModel(
        claude,
        settings.model ?? this.options.environment.ANTHROPIC_MODEL ?? report.effective.model,
      );
      this.requestedModel = settings.model;
    }
    const sandboxed = await this.putInForce(claude, overlay, wanted, { effortLevel });
    this.sandbox.explain(this.stack, wanted, settings, sandboxed);
    this.asked = { addDirs: wanted.addDirs, sandboxed: wanted.sandboxed };
    this.wantsAuto = wanted.approvals === 'auto' && wanted.access !== 'read-only';
    this.explainApprovals(wanted, settings);
    const isAuto = await this.setPermissionMode(claude, wanted.plan);
    const approvals = wanted.approvals === 'auto' && !isAuto ? 'ask' : wanted.approvals;
    await this.refresh(claude, { ...wanted, approvals, sandboxed });
  }

  /** For before a turn. Claude Code notices changes only to the files that it loads. */
  async keepUp(claude: ClaudeProcess): Promise<void> {
    if (!this.mode) return;
    await this.readFiles(this.stack.managed);
    const wanted = { ...this.mode, ...this.asked };
    const sandboxed = await this.putInForce(claude, this.overlayIn(wanted), wanted);
    if (sandboxed !== this.mode.sandboxed) this.report({ ...this.mode, sandboxed });
  }

  /** Commands such as `/model` change what is in force. */
  async refresh(claude: ClaudeProcess, wanted?: Mode): Promise<void> {
    const { effective, applied, errors } = await readSettings(claude);
    const mode = wanted ?? this.mode;
    this.plansDirectory = effective.plansDirectory;
    for (const { file, path } of errors) {
      const text = `Claude Code cannot read ${path ? `${path} in ` : ''}${file}, so rules there may not hold. Run \`claude doctor\`.`;
      this.emit({ type: 'warning', text });
    }
    if (!mode) return;
    const own = personalSettings(this.stack).flatMap((fields) =>
      stringsAt(fields, 'permissions.additionalDirectories'),
    );
    const addDirs = [...new Set([...mode.addDirs, ...own.map((path) => this.absolute(path))])];
    this.report({ ...mode, ...applied, addDirs });
  }

  /** The model can enter plan mode by itself, and an approved plan leaves it. */
  async follow(claude: ClaudeProcess, permissionMode: string): Promise<void> {
    const plan = permissionMode === 'plan';
    if (this.mode && this.mode.plan !== plan) this.report({ ...this.mode, plan });
    if (permissionMode === 'default' && this.wantsAuto) await this.followAuto(claude);
  }

  /** Only a call tells that the reviewer cannot be reached, as behind a gateway. */
  async giveUpAuto(claude: ClaudeProcess): Promise<void> {
    if (!this.wantsAuto) return;
    this.wantsAuto = false;
    this.warnOfNoAuto('its check does not run for this account or gateway');
    await this.followAuto(claude);
  }

  private async followAuto(claude: ClaudeProcess): Promise<void> {
    const approvals = (await this.setPermissionMode(claude, Boolean(this.mode?.plan))) ? 'auto' : 'ask';
    if (this.mode && this.mode.approvals !== approvals) this.report({ ...this.mode, approvals });
  }

  /** Resolves with whether its reviewer decides, or will once the plan is approved. */
  private async setPermissionMode(claude: ClaudeProcess, plan: boolean): Promise<boolean> {
    const set = (mode: PermissionMode) => claude.call((query) => query.setPermissionMode(mode));
    if (this.wantsAuto && !plan) {
      try {
        await set('auto');
        return true;
      } catch (error) {
        this.wantsAuto = false;
        this.warnOfNoAuto(describeError(error).replace(/^.*: /, ''));
      }
    }
    await set(plan ? 'plan' : 'default');
    return this.wantsAuto;
  }

  private explainApprovals({ approvals, access }: Mode, settings: Settings): void {
    if (approvals === 'auto' && access === 'read-only')
      this.warnOfNoAuto('it would approve changes, and the session is read-only');
    const asksInstead = !settings.approvals && approvals === 'ask' && access === 'workspace';
    if (!asksInstead || !hasOwnAutoMode(this.stack)) return;
    const text =
      'Your Claude Code settings have auto mode, but Reeve asks you instead. To keep its reviewer, use --approvals auto.';
    this.emit({ type: 'warning', text });
  }

  private warnOfNoAuto(why: string): void {
    this.emit({
      type: 'warning',
      text: `Claude Code's reviewer cannot decide here (${why}), so Reeve asks you instead.`,
    });
  }

  private report(mode: Mode): void {
    this.mode = mode;
    this.emit({ type: 'mode', mode });
  }

  private async switchModel(claude: ClaudeProcess, model: string | undefined): Promise<void> {
    await claude
      .call((query) => query.setModel(model))
      .catch((error) => {
        throw new Problem(
          'failed',
          `Claude Code refused the model ${model ?? 'default'} (${describeError(error)}). Pick another.`,
        );
      });
  }

  private async readFiles(managed: Fields): Promise<void> {
    const { cwd, environment } = this.options;
    this.stack = { ...this.stack, ...(await readSettingsFiles(cwd, environment)), managed };
  }

  /** Throws if the mode would drop a restriction. */
  private overlayIn(mode: Mode): Fields {
    if (mode.access === 'full' && forbidsFullAccess(this.stack)) {
      throw new Problem(
        'usage',
        "Claude Code's settings forbid working without approvals here (disableBypassPermissionsMode). Use `--access workspace`, with grants for what need not be asked.",
      );
    }
    const restrictions = overlayFor(this.stack, mode.sandboxed);
    const withDirectories = withValue(restrictions, 'permissions.additionalDirectories', mode.addDirs);
    const overlay = this.sandbox.overlayIn(withDirectories, this.stack, mode);
    return isRestricted(mode) ? { ...overlay, disableSkillShellExecution: true } : overlay;
  }

  /** Resolves with whether commands are confined. */
  private async putInForce(
    claude: ClaudeProcess,
    overlay: Fields,
    wanted: Mode,
    more?: Fields,
  ): Promise<boolean> {
    if (more || JSON.stringify(overlay) !== JSON.stringify(this.overlay))
      await this.give(claude, overlay, more);
    return this.sandbox.confirm(claude, overlay, this.stack, wanted);
  }

  private async give(claude: ClaudeProcess, overlay: Fields, more: Fields = {}): Promise<void> {
    const cleared = Object.fromEntries(Object.keys(this.overlay).map((key) => [key, null]));
    await claude.call((query) => query.applyFlagSettings({ ...cleared, ...overlay, ...more }));
    this.overlay = overlay;
  }

  private absolute(path: string): string {
    return resolve(this.options.cwd, expandHome(path, this.options.environment));
  }
}

function isRestricted({ access, approvals }: Mode): boolean {
  return access === 'read-only' || approvals === 'strict';
}

function effortOf({ effort }: Settings): z.infer<typeof Effort> | null {
  const { data } = Effort.nullable().safeParse(effort ?? null);
  if (data !== undefined) return data;
  throw new Problem(
    'usage',
    `Claude Code has no effort "${effort}". Use one of: ${Effort.options.join(', ')}.`,
  );
}

async function readSettings(claude: ClaudeProcess): Promise<Report> {
  return Report.parse(await claude.call((query) => query.getSettings()));
}
