import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { describeError, Problem } from '../../model/problem.ts';
import type { AgentHost } from '../contract.ts';
import type { History, Stored } from '../history.ts';
import { entriesOf, findFile } from './formats/stored.ts';
import { listStored } from './formats/stored-list.ts';
import { readStored } from './formats/stored-transcript.ts';
import { findDriver } from './live-sessions.ts';
import { entriesUpTo } from './points.ts';

const Entry = z.looseObject({ type: z.string() });

export function claudeHistory(host: AgentHost): History {
  return {
    list: ({ environment }, most) => listStored(environment, most),
    read: async (stored) => readStored(fileOf(stored), stored.cwd),
    driver: (stored) => findDriver(stored, host),
    fork: async (stored, upTo, into) =>
      fork(fileOf(stored), stored, upTo, into).catch((error) => {
        throw new Problem(
          'failed',
          `Claude Code's conversation cannot be copied (${describeError(error)}). Hand the work off instead.`,
        );
      }),
    interfaceArgs: async ({ agentSessionId }) => ['--resume', agentSessionId],
  };
}

function fileOf({ agentSessionId, environment }: Stored): string {
  const file = findFile(agentSessionId, environment);
  if (file) return file;
  throw new Problem(
    'not-found',
    `Claude Code has stored nothing of the conversation ${agentSessionId}. Send the session a message first.`,
  );
}

/** The SDK knows what belongs in a copy, and is handed the account's files as a store. */
async function fork(
  file: string,
  { agentSessionId, cwd }: Stored,
  upTo?: string,
  into?: string,
): Promise<string> {
  const { forkSession } = await import('@anthropic-ai/claude-agent-sdk');
  const copy: string[] = [];
  let folder = dirname(file);
  const { sessionId } = await forkSession(agentSessionId, {
    dir: into ?? cwd,
    sessionStore: {
      async load({ subpath }) {
        if (subpath) return null;
        const entries = [];
        for await (const json of entriesOf(file)) {
          const { data } = Entry.safeParse(json);
          if (data) entries.push(into && data.cwd ? { ...data, cwd: into } : data);
        }
        return upTo ? entriesUpTo(entries, upTo) : entries;
      },
      async append({ projectKey, subpath }, entries) {
        if (subpath) return;
        if (into) folder = join(dirname(file), '..', projectKey);
        for (const entry of entries) copy.push(`${JSON.stringify(upTo ? withOwnTitle(entry) : entry)}\n`);
      },
    },
  });
  const path = join(folder, `${sessionId}.jsonl`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(`${path}.part`, copy, { mode: 0o600, flag: 'wx' });
  await rename(`${path}.part`, path);
  return sessionId;
}

/** A conversation that was rewound goes on under its name, to which the SDK adds a word with every copy. */
function withOwnTitle(entry: z.infer<typeof Entry>): object {
  const { customTitle } = entry;
  return typeof customTitle === 'string'
    ? { ...entry, customTitle: customTitle.replace(/ \(fork\)$/, '') }
    : entry;
}
