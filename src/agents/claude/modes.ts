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
import { configDirectory } from './home.ts';
import { hasForeignHook } from './hooks/settings.ts';
import type { ClaudeProcess } from './process.ts';

const Effort = z.enum(['low', 'medium', 'high', 'xhigh', 'max']);

const OwnSettings = z.object({
  model: z.string().optional(),
  plansDirectory: z.string().optional(),
  hooks: z.object({ PermissionRequest: z.array(z.unknown()).optional() }).optional(),
  permissions: z
    .object({ defaultMode: z.string().optional(), additionalDirectories: z.array(z.string()).optional() })
    .optional(),
});
const Report = z.object({
  effective: OwnSettings,
  sources: z.array(z.object({ source: z.string(), settings: OwnSettings })),
  applied: z.object({ model: z.string(), effort: z.string().nullable().catch(null) }),
});
type Report = z.infer<typeof Report>;

const OWN_MODES = new Map<unknown, Settings>([
  ['bypassPermissions', { access: 'full' }],
  ['dontAsk', { approvals: 'never' }],
  ['plan', { plan: true }],
]);

/** They change nothing outside the conversation, or are requests already. Any other tool might. */
const HARMLESS = new Set([
  ...['Read', 'Glob', 'Grep', 'LSP', 'ToolSearch', 'Skill', 'ListMcpResourcesTool', 'ReadMcpResourceTool'],
  ...['Agent', 'ListAgents', 'TaskOutput', 'TaskStop', 'ReportFindings', 'StructuredOutput'],
  ...['TodoWrite', 'TaskCreate', 'TaskUpdate', 'TaskGet', 'TaskList'],
  ...['AskUserQuestion', 'EnterPlanMode', 'ExitPlanMode'],
]);

export class Modes {
  private mode: Mode | null = null;
  private own: Report['effective'] = {};
  private requestedModel: string | undefined;

  constructor(
    private readonly options: OpenOptions,
    private readonly emit: Emit,
  ) {
    this.requestedModel = options.settings.model;
  }

  /** The person has a hook of their own that answers requests. */
  get hasOwnApprover(): boolean {
    return Boolean(this.own.hooks?.PermissionRequest?.some(hasForeignHook));
  }

  /** Whether Claude Code must ask even if a rule, or its own judgement, would let the call pass. */
  mustAsk(tool: string, input: Record<string, unknown>, permissionMode = 'default'): boolean {
    const { mode } = this;
    if (HARMLESS.has(tool) && !input.isolation) return false;
    if (mode?.plan && this.isPlanFile(input.file_path)) return false;
    // A sub-agent's definition can give it a mode of its own.
    if (!mode || isRestricted(mode) || !['default', 'plan'].includes(permissionMode)) return true;
    return mode.plan && ['Edit', 'Write', 'NotebookEdit'].includes(tool);
  }

  async apply(claude: ClaudeProcess, settings: Settings): Promise<void> {
    const effortLevel = effortOf(settings);
    const report = await readSettings(claude);
    const wanted = modeFrom({ ...ownMode(report), ...settings }, report.applied.model);
    // Also when it was asked for before, as `/model` may have switched it since.
    if (settings.model !== undefined || this.requestedModel !== undefined) {
      await this.switchModel(
        claude,
        settings.model ?? this.options.environment.ANTHROPIC_MODEL ?? report.effective.model,
      );
      this.requestedModel = settings.model;
    }
    await claude.call((query) =>
      query.applyFlagSettings({
        effortLevel,
        permissions: { additionalDirectories: wanted.addDirs },
        // The commands inside a skill pass no hook.
        disableSkillShellExecution: isRestricted(wanted) || null,
      }),
    );
    await claude.call((query) => query.setPermissionMode(wanted.plan ? 'plan' : 'default'));
    await this.refresh(claude, wanted);
  }

  /** Commands such as `/model` change what is in force. */
  async refresh(claude: ClaudeProcess, wanted?: Mode): Promise<void> {
    const { effective, applied, sources } = await readSettings(claude);
    const mode = wanted ?? this.mode;
    const ownDirectories = personal(sources).flatMap(
      ({ permissions }) => permissions?.additionalDirectories ?? [],
    );
    this.own = effective;
    if (!mode) return;
    const addDirs = [...new Set([...mode.addDirs, ...ownDirectories.map((path) => this.absolute(path))])];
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

  private isPlanFile(path: unknown): boolean {
    const plans = this.own.plansDirectory ?? join(configDirectory(this.options.environment), 'plans');
    return (
      typeof path === 'string' &&
      path.endsWith('.md') &&
      dirname(this.absolute(path)) === this.absolute(plans)
    );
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

/** Settings that come with a repository cannot widen access. */
function personal(sources: Report['sources']): Report['effective'][] {
  return sources
    .filter(({ source }) => /^(user|policy)Settings$/.test(source))
    .map(({ settings }) => settings);
}

function ownMode({ effective, sources }: Report): Settings {
  const name = effective.permissions?.defaultMode;
  const isPersonal = personal(sources).some(({ permissions }) => permissions?.defaultMode === name);
  return ((isPersonal || name !== 'bypassPermissions') && OWN_MODES.get(name)) || {};
}
