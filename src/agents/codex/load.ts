import { Problem } from '../../model/problem.ts';
import { type OpenOptions, Refusal } from '../contract.ts';
import { LoadedThread } from './protocol.ts';
import type { Rpc } from './rpc.ts';
import { threadParams } from './settings.ts';

export async function loadThread(rpc: Rpc, { agentSessionId, cwd, name, settings, profile }: OpenOptions) {
  try {
    const params = await threadParams(rpc, cwd, settings, profile);
    if (agentSessionId) {
      return await rpc.read(LoadedThread, 'thread/resume', {
        ...params,
        threadId: agentSessionId,
        excludeTurns: true,
      });
    }
    const loaded = await rpc.read(LoadedThread, 'thread/start', params);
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
