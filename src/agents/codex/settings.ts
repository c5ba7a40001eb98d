/** Between Reeve's settings and modes, and those of a Codex thread. */
import { z } from 'zod';
import { Problem } from '../../model/problem.ts';
import type { Access, Approvals, Mode, Settings } from '../../model/session.ts';
import type { ThreadSettings } from './protocol.ts';
import type { Rpc } from './rpc.ts';

const SANDBOXES: Record<Access, string> = {
  'read-only': 'read-only',
  workspace: 'workspace-write',
  full: 'danger-full-access',
};
const POLICIES: Record<Approvals, string> = { ask: 'on-request', strict: 'untrusted', never: 'never' };

const OwnConfig = z.object({ config: z.looseObject({}) });

/** For `thread/start` and `thread/resume`. Reeve's defaults apply only where the person's own config is silent. */
export async function threadParams(rpc: Rpc, cwd: string, settings: Settings): Promise<object> {
  const { config } = await rpc.read(OwnConfig, 'config/read', { cwd });
  const access =
    settings.access ?? (config.sandbox_mode || config.default_permissions ? undefined : 'workspace');
  const approvals = settings.approvals ?? (config.approval_policy ? undefined : 'ask');
  return {
    cwd,
    model: settings.model,
    sandbox: access && SANDBOXES[access],
    approvalPolicy: approvals && POLICIES[approvals],
    // Otherwise the person's config could have a model approve in their place.
    approvalsReviewer: 'user',
  };
}

/** For `thread/settings/update`: the settings that only it can carry, or null if there are none. */
export function settingsUpdate(settings: Settings, current: ThreadSettings): object | null {
  const { effort, plan, network, addDirs = [] } = settings;
  const policy = current.sandboxPolicy;
  if (addDirs.length > 0 && policy.type === 'readOnly') {
    throw new Problem(
      'usage',
      'A read-only session cannot write to further directories. Use workspace access.',
    );
  }
  const isSandboxed = policy.type === 'readOnly' || policy.type === 'workspaceWrite';
  const widensSandbox = isSandboxed && (network !== undefined || addDirs.length > 0);
  if (!effort && !plan && !widensSandbox) return null;
  const writableRoots = policy.writableRoots && [...new Set([...policy.writableRoots, ...addDirs])];
  return {
    effort,
    sandboxPolicy: widensSandbox
      ? { ...policy, networkAccess: network ?? policy.networkAccess, writableRoots }
      : undefined,
    collaborationMode: plan
      ? { mode: 'plan', settings: { model: current.model, reasoning_effort: effort } }
      : undefined,
  };
}

export function modeOf({
  model,
  effort,
  approvalPolicy,
  sandboxPolicy,
  collaborationMode,
}: ThreadSettings): Mode {
  const { type, networkAccess, writableRoots = [] } = sandboxPolicy;
  return {
    model,
    effort: effort ?? null,
    access: type === 'readOnly' ? 'read-only' : type === 'workspaceWrite' ? 'workspace' : 'full',
    approvals: approvalPolicy === 'never' ? 'never' : approvalPolicy === 'untrusted' ? 'strict' : 'ask',
    network: networkAccess !== false && networkAccess !== 'restricted',
    addDirs: writableRoots,
    plan: collaborationMode?.mode === 'plan',
  };
}
