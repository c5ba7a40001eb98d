import { execa } from 'execa';
import type { Conversation } from '../../model/elsewhere.ts';
import type { ItemContent } from '../../model/item.ts';
import { Problem } from '../../model/problem.ts';
import type { Environment } from '../../system/environment.ts';
import { type AgentHost, type Installation, Refusal } from '../contract.ts';
import type { History, Stored } from '../history.ts';
import { readOwnConfig } from './config/home.ts';
import { withoutMcpServers } from './config/profile.ts';
import { placesOf, withTrust } from './config/repository.ts';
import { asFlags, merge, textAt } from './config/tables.ts';
import { Instructions } from './instructions.ts';
import { LoadedThread } from './protocol.ts';
import type { Rpc } from './rpc.ts';
import type { Lease } from './servers.ts';
import { batchOf, isOfThePerson, itemsOf, readSummary, Summary, toConversation, turnsOf } from './stored.ts';
import { ALWAYS, ownConfig } from './thread-config.ts';
import { ownServerOf, untilUnloaded, writerOf } from './writer.ts';

const HELP_WAIT_MS = 10_000;

/** Left to itself, Codex lists only interactive threads, and only those of the current provider. */
const LISTING = {
  sourceKinds: ['cli', 'vscode', 'exec', 'appServer', 'unknown'],
  modelProviders: [],
  sortKey: 'updated_at',
  limit: 100,
};

export function codexHistory(
  host: AgentHost,
  locate: (installation: Installation) => string,
  connect: (installation: Installation) => Promise<Lease>,
): History {
  async function ask<T>(account: Installation, what: string, work: (rpc: Rpc) => Promise<T>): Promise<T> {
    const { rpc, release } = await connect(account);
    try {
      return await work(rpc);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw new Problem(
        'failed',
        `Codex refused to ${what} (${error.message}). See whether \`codex resume\` has it.`,
      );
    } finally {
      await release();
    }
  }

  return {
    list: (account, most) => ask(account, 'list its sessions', (rpc) => list(rpc, most)),

    read: (stored) =>
      ask(stored, 'read the session', async (rpc) => {
        const { model } = await readSummary(rpc, stored.agentSessionId);
        const turns: ItemContent[][] = [];
        for await (const turn of turnsOf(rpc, stored.agentSessionId)) turns.push(itemsOf(turn));
        return { items: turns.reverse().flat(), model: model ?? null };
      }),

    async driver(stored) {
      const writer = await writerOf(stored);
      return writer && !ownServerOf(writer, host)
        ? { where: `codex, pid ${writer.pid}`, isCertain: true }
        : null;
    },

    async fork(stored, upTo, cwd = stored.cwd) {
      const { thread } = await ask(stored, 'fork the session', (rpc) => fork(rpc, { ...stored, cwd }, upTo));
      new Instructions(host.files, stored.agentSessionId).noteForkedAs(thread.id, upTo !== undefined);
      await untilUnloaded({ ...stored, agentSessionId: thread.id }, host);
      return thread.id;
    },

    async interfaceArgs(stored) {
      await untilUnloaded(stored, host);
      const { agentSessionId, cwd, environment, trusted } = stored;
      const places = placesOf(cwd, readOwnConfig(environment), environment);
      const isDeclined = trusted === false && places.folders.length > 0;
      const flags = isDeclined ? asFlags(withTrust(cwd, places, false)) : [];
      return [
        'resume',
        agentSessionId,
        ...flags,
        ...(await withoutDaemon(locate(stored), stored.environment)),
      ];
    },
  };
}

/** Codex loads the copy, so it is given nothing to run. `open` gives it its settings. */
async function fork(rpc: Rpc, { agentSessionId: threadId, cwd, environment }: Stored, lastTurnId?: string) {
  // Without this, the copy would fall back on the configured model.
  const { model } = await readSummary(rpc, threadId);
  const own = await ownConfig(rpc);
  const config = merge(
    ALWAYS,
    withTrust(cwd, placesOf(cwd, own, environment), false),
    withoutMcpServers(own),
  );
  const params = { threadId, lastTurnId, cwd, model, excludeTurns: true, config };
  return rpc.read(LoadedThread, 'thread/fork', params).catch((error) => {
    // Its saved permission profile is a variant that only its own session defines.
    if (!(error instanceof Refusal && /permission profile/.test(error.message))) throw error;
    const permissions = textAt(own, 'default_permissions') ?? ':read-only';
    return rpc.read(LoadedThread, 'thread/fork', { ...params, permissions });
  });
}

/** Codex's background server would keep the thread after the interface has ended. Older versions have none. */
async function withoutDaemon(executable: string, env: Environment): Promise<string[]> {
  const options = { env, extendEnv: false, reject: false, timeout: HELP_WAIT_MS, stdin: 'ignore' } as const;
  const { stdout } = await execa(executable, ['resume', '--help'], options);
  return stdout.includes('--no-daemon') ? ['--no-daemon'] : [];
}

async function list(rpc: Rpc, most: number): Promise<Conversation[]> {
  const found: Conversation[] = [];
  let cursor: string | null | undefined;
  do {
    const batch = await rpc.read(batchOf(Summary), 'thread/list', { ...LISTING, cursor });
    found.push(...batch.data.filter(isOfThePerson).map(toConversation));
    cursor = batch.nextCursor;
  } while (cursor && found.length < most);
  return found.slice(0, most);
}
