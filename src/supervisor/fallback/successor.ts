/** What a session becomes under its fallback. It is refused unless every restriction still holds. */
import { canConfine } from '../../model/capabilities.ts';
import { checksOf, isFinished } from '../../model/goal.ts';
import { Problem } from '../../model/problem.ts';
import type { FullRecord } from '../../model/run.ts';
import { Access, isSandboxed, type Session, type Settings } from '../../model/session.ts';
import { pick } from '../../system/environment.ts';
import { whyNotKept } from '../goals/carry.ts';
import { installationOf } from '../profiles/catalog.ts';
import type { Choice } from '../profiles/choice.ts';
import { checkEnforceable } from '../profiles/enforceable.ts';
import type { LiveSession } from '../runtime/live-session.ts';
import { settingsHandedOn } from '../sessions/handed-on.ts';

export type Successor = Pick<Session, 'agent' | 'profile' | 'capabilities' | 'environment' | 'settings'>;

/** Throws why it cannot take over. It logs in as it would for any session: no credential is read or moved. */
export async function successorOf(live: LiveSession, name: string): Promise<Successor> {
  const { catalog } = live.services;
  const { session, run, outbox } = live.record;
  const client = { ...live.environmentForOthers(), ...pick(session.environment, ['PATH']) };
  const choice = catalog.choose(name, client);
  const { agent, profileName } = choice;
  const left = [...(session.fallbacks ?? []).map(({ from }) => from), session.profile ?? session.agent];
  if (left.includes(profileName ?? agent.name)) decline('This work has met its limit already.');
  const installation = installationOf(choice, client);
  agent.locate(installation);

  checkForbiddenTools(catalog.choiceOf(session), choice);
  const goal = session.goal && !isFinished(session.goal) ? session.goal : undefined;
  const fault = goal && whyNotKept(goal, agent);
  if (fault) decline(fault);
  if (!agent.capabilities.images && outbox.some(({ images }) => images))
    decline(`${agent.name} takes no images, and a waiting message has one.`);

  const wanted = await wantedSettings(live, choice);
  const settings = await catalog.startingSettings(choice, wanted, isSandboxed(session), client);
  const plans = settings.plan || run?.stages.some(({ kind, finished }) => kind === 'plan' && !finished);
  checkEnforceable(choice, { ...settings, plan: plans });
  return {
    agent: agent.name,
    profile: profileName,
    capabilities: agent.capabilities,
    environment: pick(installation.environment, ['PATH', ...agent.homeVariables]),
    settings,
  };
}

/** The model and its effort are the new profile's. So is the access, if that is narrower. */
async function wantedSettings(live: LiveSession, choice: Choice): Promise<Settings> {
  const { model, effort, ...own } = live.record.session.settings;
  const { agent, defaults } = choice;
  const handed = await settingsHandedOn(live, choice);
  const access = Access.options.find((each) => each === handed.access || each === defaults.access);
  const narrowed = access !== handed.access && {
    access,
    network: Boolean(own.network),
    ...(access === 'read-only' && { addDirs: [] }),
  };
  const isConfined = access !== 'full' && needsSandbox(live.record);
  if (isConfined && !canConfine(agent.capabilities))
    decline(`Reeve cannot confine the commands of ${agent.name}.`);
  return {
    ...own,
    ...handed,
    ...narrowed,
    ...(defaults.approvals === 'strict' && handed.approvals === 'ask' && { approvals: 'strict' }),
    ...(isConfined && { sandbox: true }),
  };
}

/** Where only its agent's own sandbox held it, an agent that asks about every command is no wider. */
function needsSandbox({ session, run }: FullRecord): boolean {
  const { goal, settings } = session;
  const hasConfinedChecks =
    goal && !isFinished(goal)
      ? goal.sandboxed && checksOf(goal).length > 0
      : run?.goal && !run.goalId && !run.goal.unsandboxed && checksOf(run.goal).length > 0;
  return isSandboxed(session) && Boolean(settings.sandbox || hasConfinedChecks);
}

/** Each agent has its own names for tools, so only the person can say which of another's are meant. */
function checkForbiddenTools(earlier: Choice, next: Choice): void {
  const [before = [], after = []] = [earlier.profile.forbidTools, next.profile.forbidTools];
  const isSameAgent = earlier.agent.name === next.agent.name;
  const lost = before.filter((tool) => (isSameAgent ? !after.includes(tool) : after.length === 0));
  if (lost.length > 0) decline(`It does not forbid ${lost.join(', ')}. Give its profile forbid_tools too.`);
}

function decline(cause: string): never {
  throw new Problem('conflict', cause);
}
