/** What the new-session form is told: the recent repositories, and what a session would get in one. */
import { z } from 'zod';
import type { Handlers } from '../../api/server.ts';
import { repositoryOf } from '../../git/layout.ts';
import { describeError } from '../../model/problem.ts';
import { repoOf } from '../../model/repository.ts';
import type { Session } from '../../model/session.ts';
import { type LastChoices, RecentRepository, withRecent } from '../../model/starting.ts';
import { installationOf } from '../profiles/catalog.ts';
import { isDirectory, resolveDirectory } from '../runtime/directories.ts';
import type { Supervisor } from '../runtime/supervisor.ts';
import { completeFile } from './files.ts';

function recentRepositories({ options: { store } }: Supervisor): RecentRepository[] {
  return store.marks.get('repositories', z.array(RecentRepository)) ?? [];
}

/** Never throws: starting or removing the session must not fail for this. */
export function noteRepository(supervisor: Supervisor, session: Session, choices?: LastChoices): void {
  const { store, log } = supervisor.options;
  try {
    const all = withRecent(recentRepositories(supervisor), {
      repo: repoOf(session),
      at: session.createdAt,
      choices,
    });
    store.transaction('crash', () => store.marks.set('repositories', all));
  } catch (error) {
    log(`a recent repository was not noted: ${describeError(error)}`);
  }
}

export function createStartHandlers(supervisor: Supervisor) {
  return {
    'repository/recent': () => recentRepositories(supervisor).filter(({ repo }) => isDirectory(repo)),

    'session/preview': async ({ agent, cwd }, caller) => {
      const client = supervisor.environmentOf(caller);
      const directory = resolveDirectory(cwd, client);
      const choice = supervisor.options.catalog.choose(agent, client);
      const config = await choice.agent.ownSettings?.(installationOf(choice, client), directory);
      return { repo: repositoryOf(directory), profile: choice.defaults, config: config ?? {} };
    },

    'directory/files': ({ cwd, typed }, caller) => {
      const client = supervisor.environmentOf(caller);
      return completeFile(resolveDirectory(cwd, client), typed, client);
    },
  } satisfies Partial<Handlers>;
}
