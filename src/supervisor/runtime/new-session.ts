import type { Params } from '../../api/methods.ts';
import { repositoryOf } from '../../git/layout.ts';
import type { Session, Settings } from '../../model/session.ts';
import { type Environment, pick } from '../../system/environment.ts';
import { installationOf } from '../profiles/catalog.ts';
import type { Choice } from '../profiles/choice.ts';
import { checkEnforceable } from '../profiles/enforceable.ts';
import { resolveDirectory } from './directories.ts';
import { checkName, deriveName, type TakenNames } from './names.ts';

interface Circumstances {
  id: string;
  now: number;
  choice: Choice;
  client: Environment;
  takenNames: TakenNames;
}

export type NewSession = Params<'session/create'> & {
  /** It runs already, so Reeve needs no program for it. */
  isWatched?: boolean;
};

/** Checks all that can be checked before an agent starts, and throws a `Problem` at the first fault. */
export function newSession(
  params: NewSession,
  { id, now, choice, client, takenNames }: Circumstances,
): Session {
  const { agent, profileName } = choice;
  const installation = installationOf(choice, client);
  if (!params.isWatched) agent.locate(installation);
  const cwd = resolveDirectory(params.cwd, client);
  const settings = resolveSettings(params.settings ?? {}, client);
  checkEnforceable(choice, settings);
  return {
    id,
    name:
      params.name === undefined
        ? deriveName(params.text, cwd, takenNames)
        : checkName(params.name, takenNames),
    agent: agent.name,
    profile: profileName,
    capabilities: agent.capabilities,
    cwd,
    repo: repositoryOf(cwd),
    ownership: 'owned',
    agentSessionId: null,
    environment: pick(installation.environment, ['PATH', ...agent.homeVariables]),
    settings,
    applied: null,
    mode: null,
    state: 'starting',
    link: 'closed',
    turn: null,
    workingSubagents: 0,
    subagents: [],
    compactQueued: false,
    failure: null,
    activity: '',
    unread: false,
    context: null,
    tokens: null,
    costUsd: null,
    turnSpent: null,
    createdAt: now,
    stateSince: now,
  };
}

export function resolveSettings(settings: Settings, client: Environment): Settings {
  const addDirs = settings.addDirs?.map((directory) => resolveDirectory(directory, client));
  return addDirs ? { ...settings, addDirs } : settings;
}
