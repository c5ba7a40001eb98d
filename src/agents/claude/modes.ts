/**
 * Between Reeve's settings and those of Claude Code. It always runs in its `default` or `plan` mode, in
 * which it asks; what the person's own mode would allow is reported, for the supervisor to allow.
 */
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { describeError, Problem } from '../../model/problem.ts';
import { type Mode, modeFrom, type Settings } from '../../model/session.ts';
import { expandHome } from '../../system/environment.ts';
import type { Emit, OpenOptions } from '../contract.ts';
import { configDirectory } from './formats/home.ts';
import { type Call, EDITING_TOOLS, HARMLESS_TOOLS, READING_TOOLS } from './formats/tools.ts';
import { overlayFor } from './overlay.ts';
import { forbidsFullAccess, ownMode } from './own-mode.ts';
import type { ClaudeProcess } from './process.ts';
import { personalSettings, type SettingsStack } from './restrictions.ts';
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
  private mode: Mode | null = null;
  private plansDirectory: string | undefined;
  private requestedModel: string | undefined;
  private askedDirectories: string[] = [];
  /** What Claude Code was last given on top of its own settings. */
  private overlay: Fields;

  constructor(
    private readonly options: OpenOptions,
    public stack: SettingsStack,
    private readonly emit: Emit,
  ) {
    this.requestedModel = options.settings.model;
    this.overlay = overlayFor(stack);
  }

  get addDirs(): string[] {
    return this.mode?.addDirs ?? [];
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
    const overlay = this.overlayIn(wanted);
    // Also when it was asked for before, as `/model` may have switched it since.
    if (settings.model !== undefined || this.requestedModel !== undefined) {
      await this.switchModel(
        claude,
        settings.model ?? this.options.environment.ANTHROPIC_MODEL ?? report.effective.model,
      );
      this.requestedModel = settings.model;
    }
    await this.give(claude, overlay, { effortLevel });
    this.askedDirectories = wanted.addDirs;
    await claude.call((query) => query.setPermissionMode(wanted.plan ? 'plan' : 'default'));
    await this.refresh(claude, wanted);
  }

  /** For before a turn. Claude Code notices changes only to the files that it loads. */
  async keepUp(claude: ClaudeProcess): Promise<void> {
    if (!this.mode) return;
    await this.readFiles(this.stack.managed);
    const overlay = this.overlayIn({ ...this.mode, addDirs: this.askedDirectories });
    if (JSON.stringify(overlay) !== JSON.stringify(this.overlay)) await this.give(claude, overlay);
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
  follow(permissionMode: string): void {
    const plan = permissionMode === 'plan';
    if (this.mode && this.mode.plan !== plan) this.report({ ...this.mode, plan });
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
    const overlay = withValue(overlayFor(this.stack), 'permissions.additionalDirectories', mode.addDirs);
    return isRestricted(mode) ? { ...overlay, disableSkillShellExecution: true } : overlay;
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
