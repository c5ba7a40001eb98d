import { canConfine } from '../../model/capabilities.ts';
import { Problem } from '../../model/problem.ts';
import type { Settings } from '../../model/session.ts';
import type { Choice } from './choice.ts';

/** Refuses what the agent could not enforce or honour, and names the nearest that it can. */
export function checkEnforceable({ agent, profile, defaults, home }: Choice, own: Settings): void {
  const { access, approvals, addDirs = [], plan, sandbox, model, effort } = { ...defaults, ...own };
  const refuse = (cause: string) => {
    throw new Problem('usage', cause);
  };
  if (agent.capabilities.enforcement === 'none' && (access !== 'full' || approvals === 'strict')) {
    refuse(
      `Reeve cannot make ${agent.name} ask before it acts. The nearest is --access full --approvals ask. ` +
        `If it is set up to ask about every edit and command, say so in config.toml: asks = true.`,
    );
  }
  if (access === 'read-only' && addDirs.length > 0) {
    refuse('A read-only session cannot write to further directories. The nearest is --access workspace.');
  }
  if (plan && !agent.capabilities.plan)
    refuse(`${agent.name} has no plan mode. The nearest is --access read-only.`);
  if (sandbox && !canConfine(agent.capabilities))
    refuse(
      `Reeve cannot confine the commands of ${agent.name}. The nearest is --no-sandbox, with grants for them.`,
    );
  if (approvals === 'auto' && !agent.capabilities.autoApprovals)
    refuse(
      `${agent.name} has no reviewer of its own. The nearest is --approvals ask, or granted for unattended work.`,
    );

  const offered = new Set<string>([...agent.options, 'env']);
  const [unknown] =
    Object.entries({ ...profile, home, model, effort }).find(
      ([name, value]) => value !== undefined && !offered.has(name),
    ) ?? [];
  if (unknown)
    refuse(
      `${agent.name} has no setting for ${unknown.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)}. Leave it out.`,
    );
}

/**
 * Full access that is given later sets a session's sandbox aside, and the session says so. To ask for a sandbox
 * beside it is to expect what would not hold.
 */
export function refuseSandboxWithFullAccess(asked: Settings, earlier: Settings): void {
  if (asked.sandbox && (asked.access ?? earlier.access) === 'full')
    throw new Problem(
      'usage',
      'Full access has no sandbox. The nearest is --sandbox --access workspace --network.',
    );
}
