/** Turns what a parent asks for into a task, or refuses it with words for the agent. */
import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { authorityOf, within } from '../../model/authority.ts';
import type { TaskDraft } from '../../model/backlog.ts';
import { canConfine } from '../../model/capabilities.ts';
import type { ChildWishes } from '../../model/delegation.ts';
import { isFinished } from '../../model/goal.ts';
import { LIMITS } from '../../model/limits.ts';
import { refuse } from '../../model/problem.ts';
import { isSandboxed, type Session, type Settings } from '../../model/session.ts';
import { refuseWithoutSandbox, sandboxFault } from '../../sandbox/probe.ts';
import { parses } from '../../system/shell-syntax.ts';
import { whyCheckIsForbidden } from '../goals/child-checks.ts';
import { installationOf } from '../profiles/catalog.ts';
import type { Choice } from '../profiles/choice.ts';
import { checkEnforceable } from '../profiles/enforceable.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { findWork } from '../work/changes.ts';
import { forbiddenTools } from './opener.ts';

export async function draftOf(parent: LiveSession, wishes: ChildWishes): Promise<TaskDraft> {
  const { id, checks = [] } = wishes;
  // It would call one of the agent's own commands, which may change its mode.
  const prompt = wishes.prompt.replace(/^\s*\//, 'Your task: /');
  const { catalog } = parent.services;
  const base = (await findWork(parent))?.startCommit;
  const { session } = parent.record;
  const environment = parent.environmentForOthers();
  const agent = wishes.agent ?? session.profile ?? session.agent;
  const choice = catalog.choose(agent, environment);
  choice.agent.locate(installationOf(choice, environment));
  forbiddenTools(catalog.choiceOf(session), choice);
  checkCountable(session, choice);

  // Without a commit there is no worktree, and it would write under its parent's hands.
  const readOnly = Boolean(wishes.readOnly || session.mode?.plan || !base);
  const settings = await settingsFor(parent, choice, { ...wishes, readOnly });
  checkEnforceable(choice, settings);
  checkChecks(parent, choice, settings, wishes);
  const place =
    base && settings.access !== 'read-only' ? { cwd: originOf(session), base } : { cwd: session.cwd };
  const criteria = checks.map((text) => ({ type: 'check' as const, text }));
  const work =
    criteria.length > 0
      ? { turns: [], goal: { objective: prompt, criteria } }
      : { turns: [{ prompt, plan: false }] };
  const run = { agent, ...place, worktree: 'base' in place, settings, ...work, grants: [] };
  return { id, after: [], run, land: 'none' };
}

async function settingsFor(
  parent: LiveSession,
  { agent: { name, capabilities }, profileName }: Choice,
  { model, readOnly }: ChildWishes,
): Promise<Settings> {
  const { session } = parent.record;
  const environment = parent.environmentForOthers();
  const authority = authorityOf(session);
  if (authority.sandbox && capabilities.optionalSandbox) await refuseWithoutSandbox(environment);
  // The parent's agent may bring a sandbox that nobody asked for. A child that can have none asks about each command.
  const sandbox =
    isSandboxed(session) &&
    canConfine(capabilities) &&
    (!capabilities.optionalSandbox || (await sandboxFault(environment)) === null);
  const isAlike = name === session.agent && profileName === session.profile;
  const own =
    isAlike && !model ? { model: session.settings.model, effort: session.settings.effort } : { model };
  const settings: Settings = { ...own, sandbox, access: readOnly ? 'read-only' : undefined };
  return within(authority, { settings, capabilities });
}

function checkCountable({ goal }: Session, { agent }: Choice): void {
  if (goal && !isFinished(goal) && goal.budget.usd !== null && !agent.capabilities.cost)
    refuse('agent', `${agent.name} reports no cost, so it cannot share a budget in dollars. Name another.`);
}

function checkChecks(parent: LiveSession, { agent }: Choice, settings: Settings, wishes: ChildWishes): void {
  const { prompt, checks = [] } = wishes;
  const sandboxed =
    settings.access !== 'full' && (agent.capabilities.enforcement === 'sandbox' || Boolean(settings.sandbox));
  for (const check of checks) {
    if (check.trim() === '' || !parses(check))
      refuse('checks', `\`${check}\` is no shell command. Check its quotes.`);
    const why = whyCheckIsForbidden(check, { ...settings, sandboxed }, parent);
    if (why) refuse('checks', `\`${check}\` may not run: ${why}. Leave it out, and name it in the prompt.`);
  }
  if (checks.length > 0 && prompt.length > LIMITS.objectiveLength)
    refuse(
      'prompt',
      `with checks, it has at most ${LIMITS.objectiveLength} characters. Name a file instead.`,
    );
}

/** The child's worktree is made from the same checkout as the parent's, since that outlasts the parent's landing. */
function originOf({ worktree, cwd }: Session): string {
  const there = worktree && join(worktree.source, relative(worktree.path, cwd));
  return there && existsSync(there) ? there : cwd;
}
