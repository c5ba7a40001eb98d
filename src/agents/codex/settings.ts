/** Between Reeve's settings and modes, and those of a Codex thread. */
import { Problem } from '../../model/problem.ts';
import type { AgentSettings, Approvals, Mode, Settings } from '../../model/session.ts';
import type { OpenOptions } from '../contract.ts';
import { type Confined, confine, SANDBOXES } from './config/confinement.ts';
import { configIn, placesOf } from './config/repository.ts';
import { textAt } from './config/tables.ts';
import type { ThreadSettings } from './protocol.ts';
import type { ThreadConfig } from './thread-config.ts';

const POLICIES: Record<Approvals, string> = {
  ask: 'on-request',
  strict: 'untrusted',
  never: 'never',
  granted: 'on-request',
  auto: 'on-request',
};

/** Reeve's defaults apply only where both the settings and the person's own config are silent. */
function commonParams({ effective, required }: ThreadConfig, { model, approvals }: Settings) {
  const allowed = required.allowedApprovalPolicies;
  const usual = !allowed || allowed.includes(POLICIES.ask) ? POLICIES.ask : allowed[0];
  return {
    model: model ?? textAt(effective, 'model'),
    approvalPolicy: approvals ? POLICIES[approvals] : (effective.approval_policy ?? usual),
    // Only when asked for: otherwise the person's config could have a model approve in their place.
    approvalsReviewer: approvals === 'auto' ? 'auto_review' : 'user',
  };
}

function confined(
  config: ThreadConfig,
  { session, cwd, environment }: OpenOptions,
  settings: Settings,
): Confined {
  // Codex reads the files again when it switches to a profile, and a pull may since have added to the person's.
  const { folders } = placesOf(cwd, config.effective, environment);
  return confine(
    config.confinement,
    settings,
    session,
    !folders.some((folder) => configIn(folder).permissions),
  );
}

/** For `thread/start` and `thread/resume`. They pass over what they refuse, so full access comes by an update. */
export function threadParams(config: ThreadConfig, options: OpenOptions): object {
  const { cwd, settings, profile } = options;
  const { name, profile: definition, bounds, access: usual } = config.confinement;
  // Loading runs commands in the sandbox, and no placeholders are held yet.
  const access = bounds || (settings.access ?? usual) === 'read-only' ? 'read-only' : 'workspace';
  const limits = definition || bounds ? confined(config, options, { ...settings, access }) : null;
  const permissions = limits?.type === 'profile' ? limits.name : name;
  return {
    ...commonParams(config, settings),
    ...(permissions ? { permissions } : { sandbox: SANDBOXES[access] }),
    cwd,
    config: config.overrides,
    developerInstructions: config.instructions,
    serviceTier: profile.tier,
  };
}

/** For `thread/settings/update`, which alone can carry all of the settings. Throws if a restriction would not hold. */
export function settingsUpdate(
  config: ThreadConfig,
  options: OpenOptions,
  settings: AgentSettings,
  currentModel: string,
): object {
  checkHooks(config, options, settings);
  const { cwd } = options;
  const common = commonParams(config, settings);
  const limits = confined(config, options, settings);
  const model = {
    model: common.model ?? currentModel,
    reasoning_effort: settings.effort ?? textAt(config.effective, 'model_reasoning_effort'),
  };
  const roots = limits.type === 'profile' ? [cwd, ...limits.addDirs] : [cwd];
  const { name, profile, bounds } = config.confinement;
  return {
    ...common,
    ...(limits.type === 'profile' ? { permissions: limits.name } : { sandboxPolicy: limits.policy }),
    ...((name || profile || bounds) && {
      environments: [{ environmentId: 'local', cwd, runtimeWorkspaceRoots: roots }],
    }),
    collaborationMode: { mode: settings.plan ? 'plan' : 'default', settings: model },
  };
}

function checkHooks(config: ThreadConfig, { trusted }: OpenOptions, settings: AgentSettings): void {
  if (config.runsHooks) return;
  const refuse = (what: string, otherwise: string) =>
    new Problem(
      'usage',
      `Hooks are turned off in Codex, so ${what}. Turn on \`features.hooks\`, or ${otherwise}.`,
    );
  const [rules] = config.rules;
  if (rules && trusted)
    throw refuse(`the rules in ${rules.path} would not hold`, "move them to Codex's home");
  if (settings.screened && (settings.access ?? config.confinement.access) === 'full')
    throw refuse('your deny grants would not hold with full access', 'use `--access workspace`');
}

/** `asked` tells what Codex cannot: `granted` is the supervisor's doing. */
export function modeOf(settings: ThreadSettings, asked: Settings): Mode {
  const { model, effort, sandboxPolicy, collaborationMode } = settings;
  const { type, networkAccess, writableRoots = [] } = sandboxPolicy;
  const access = type === 'readOnly' ? 'read-only' : type === 'workspaceWrite' ? 'workspace' : 'full';
  return {
    model,
    effort: effort ?? null,
    access,
    approvals: approvalsOf(settings, asked),
    network: networkAccess !== false && networkAccess !== 'restricted',
    addDirs: writableRoots,
    plan: collaborationMode?.mode === 'plan',
    sandboxed: access !== 'full',
  };
}

function approvalsOf({ approvalPolicy, approvalsReviewer }: ThreadSettings, asked: Settings): Approvals {
  if (approvalPolicy === POLICIES.never) return 'never';
  if (approvalPolicy === POLICIES.strict) return 'strict';
  if ((approvalsReviewer ?? 'user') !== 'user') return 'auto';
  return asked.approvals === 'granted' ? 'granted' : 'ask';
}
