import { execa } from 'execa';
import type { Conversation } from '../../model/elsewhere.ts';
import type { ItemContent } from '../../model/item.ts';
import { Problem } from '../../model/problem.ts';
import { sleep } from '../../system/clock.ts';
import type { Environment } from '../../system/environment.ts';
import { type AgentHost, type Installation, Refusal } from '../contract.ts';
import type { History, Stored } from '../history.ts';
import { LoadedThread } from './protocol.ts';
import type { Rpc } from './rpc.ts';
import type { Lease } from './servers.ts';
import { isOfThePerson, itemsOf, pageOf, readSummary, Summary, toConversation, turnsOf } from './stored.ts';
import { type Writer, writerOf } from './writer.ts';

/** Otherwise a server keeps a thread, and its lock, for a minute after its last client has left. */
const UNLOAD_AT_ONCE = { thread_unload_delay_secs: 0 };
const HELP_WAIT_MS = 10_000;
const UNLOAD_WAIT_MS = 70_000;

/** Left to itself, Codex lists only interactive threads, and only those of the current provider. */
const LISTING = {
  sourceKinds: ['cli', 'vscode', 'exec', 'appServer', 'unknown'],
  modelProviders: [],
  sortKey: 'updated_at',
  limit: 100,
};

export function codexHistory(
  { sockets, clock }: AgentHost,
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

  function isOwn(writer: Writer | null): boolean {
    return writer?.commandLine.includes(`--listen unix://${sockets}/codex-`) ?? false;
  }

  async function untilUnloaded(stored: Stored): Promise<void> {
    const deadline = clock.now() + UNLOAD_WAIT_MS;
    while (isOwn(await writerOf(stored))) {
      if (clock.now() > deadline)
        throw new Problem('failed', 'Codex has not let go of the conversation. Try again in a minute.');
      await sleep(clock, 50);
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
      return writer && !isOwn(writer) ? { where: `codex, pid ${writer.pid}`, isCertain: true } : null;
    },

    async fork(stored) {
      const threadId = stored.agentSessionId;
      const { thread } = await ask(stored, 'fork the session', async (rpc) => {
        // Without this, the copy would fall back on the configured model.
        const { model } = await readSummary(rpc, threadId);
        const params = { threadId, model, excludeTurns: true, config: UNLOAD_AT_ONCE };
        return rpc.read(LoadedThread, 'thread/fork', params);
      });
      await untilUnloaded({ ...stored, agentSessionId: thread.id });
      return thread.id;
    },

    async interfaceArgs(stored) {
      const threadId = stored.agentSessionId;
      if (isOwn(await writerOf(stored))) {
        // A thread that nobody follows is loaded anew when it is resumed with another config.
        const params = { threadId, excludeTurns: true, config: UNLOAD_AT_ONCE };
        await ask(stored, 'let go of the session', (rpc) => rpc.call('thread/resume', params));
        await untilUnloaded(stored);
      }
      return ['resume', threadId, ...(await withoutDaemon(locate(stored), stored.environment))];
    },
  };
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
    const page = await rpc.read(pageOf(Summary), 'thread/list', { ...LISTING, cursor });
    found.push(...page.data.filter(isOfThePerson).map(toConversation));
    cursor = page.nextCursor;
  } while (cursor && found.length < most);
  return found.slice(0, most);
}
