import { Problem } from '../../model/problem.ts';
import { type Clock, sleep } from '../../system/clock.ts';
import { type AgentHost, type OpenOptions, Refusal } from '../contract.ts';
import type { Hook } from './config/hooks.ts';
import { THREAD_SOURCE } from './config/trust.ts';
import { Instructions } from './instructions.ts';
import { LoadedThread, type ThreadSettings } from './protocol.ts';
import type { Rpc } from './rpc.ts';
import { threadParams } from './settings.ts';
import { isClosing, loadedThreads } from './stored.ts';
import { type ThreadConfig, threadConfig } from './thread-config.ts';

const CLOSING_WAIT_MS = 30_000;
const UNLOAD_WAIT_MS = 3000;

/** Without a `config`, it joins the thread as it is. */
export async function loadThread(
  rpc: Rpc,
  options: OpenOptions,
  config: ThreadConfig | null,
  { files, clock }: AgentHost,
) {
  const { agentSessionId: threadId, name, profileChanged } = options;
  try {
    const params = config && threadParams(config, options);
    if (threadId) {
      const resumed = await resume(rpc, { ...params, threadId, excludeTurns: true }, clock);
      // A turn that is only rejoined goes on as it began.
      if (config && (profileChanged || resumed.thread.status.type !== 'active'))
        await new Instructions(files, threadId).restateIfChanged(rpc, config.instructions, profileChanged);
      return resumed;
    }
    const loaded = await rpc.read(LoadedThread, 'thread/start', { ...params, threadSource: THREAD_SOURCE });
    new Instructions(files, loaded.thread.id).noteGiven(config?.instructions);
    // A thread with neither a turn nor a name cannot be resumed.
    await rpc.call('thread/name/set', { threadId: loaded.thread.id, name });
    return loaded;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Problem(
      'failed',
      `Codex refused to open the session (${error.message}). Fix that, then resume it.`,
    );
  }
}

/** A thread that its last client has just left cannot be resumed until it has closed. */
async function resume(rpc: Rpc, params: object, clock: Clock): Promise<LoadedThread> {
  const deadline = clock.now() + CLOSING_WAIT_MS;
  for (;;) {
    try {
      return await rpc.read(LoadedThread, 'thread/resume', params);
    } catch (error) {
      if (!isClosing(error) || clock.now() > deadline) throw error;
      await sleep(clock, 20);
    }
  }
}

/** Resolves with what is then in force. */
export async function updateThread(rpc: Rpc, threadId: string, update: object): Promise<ThreadSettings> {
  await rpc.call('thread/settings/update', { threadId, ...update }).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    const why = error.message.replace(/^invalid thread settings override: /, '');
    throw new Problem(
      'usage',
      `Codex does not allow these settings (${why}). Choose others with \`reeve set\`.`,
    );
  });
  // Resuming a loaded thread changes nothing.
  return (await rpc.read(LoadedThread, 'thread/resume', { threadId, excludeTurns: true })).settings;
}

/** A thread that Reeve 0.1 has loaded would keep its lock for a minute. Once nobody follows it, it takes a new config. */
export async function reloadThread(
  rpc: Rpc,
  threadId: string,
  options: OpenOptions,
  clock: Clock,
): Promise<void> {
  // It is only loaded to be let go, so nothing of the repository's and no MCP server starts.
  const bare = await threadConfig(rpc, { ...options, trusted: false, offline: true }, []);
  await rpc.call('thread/unsubscribe', { threadId });
  await resume(rpc, { ...threadParams(bare, options), threadId, excludeTurns: true }, clock);
}

/** A thread keeps the permission profiles that it was loaded with. Its own comes first in `threadIds`. */
export async function loadAnew(
  rpc: Rpc,
  threadIds: string[],
  loadedWith: ThreadConfig,
  options: OpenOptions,
  hooks: Hook[],
  clock: Clock,
): Promise<ThreadConfig> {
  const config = await threadConfig(rpc, options, hooks);
  const params = { ...threadParams(config, options), threadId: threadIds[0], excludeTurns: true };
  await unloadThreads(rpc, threadIds, loadedWith, clock);
  await resume(rpc, params, clock);
  return config;
}

/** Until a thread is unloaded, no other server can have it, and this one may ignore a new config. */
export async function unloadThreads(
  rpc: Rpc,
  threadIds: string[],
  { confinement }: ThreadConfig,
  clock: Clock,
): Promise<void> {
  // Codex saves the name of a thread's permission profile, and `codex resume` would not know one of Reeve's variants.
  const lasting = { threadId: threadIds[0], permissions: confinement.name ?? ':read-only' };
  if (confinement.profile || confinement.bounds) await rpc.call('thread/settings/update', lasting);
  for (const threadId of threadIds) await rpc.call('thread/unsubscribe', { threadId });
  const deadline = clock.now() + UNLOAD_WAIT_MS;
  while (clock.now() < deadline && (await loadedThreads(rpc)).some((id) => threadIds.includes(id)))
    await sleep(clock, 10);
}
