import { Problem } from '../../model/problem.ts';
import { type OpenOptions, Refusal } from '../contract.ts';
import { LoadedThread } from './protocol.ts';
import type { Rpc } from './rpc.ts';
import { threadParams } from './settings.ts';

export async function loadThread(rpc: Rpc, options: OpenOptions) {
  const { agentSessionId, name, profile, profileChanged } = options;
  try {
    if (options.elsewhere)
      return await rpc.read(LoadedThread, 'thread/resume', { threadId: agentSessionId, excludeTurns: true });
    const params = await threadParams(rpc, options);
    if (agentSessionId) {
      const resumed = await rpc.read(LoadedThread, 'thread/resume', {
        ...params,
        threadId: agentSessionId,
        excludeTurns: true,
      });
      if (profileChanged) await restateInstructions(rpc, agentSessionId, profile.instructions);
      return resumed;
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

/** Codex keeps a thread's first instructions in its history, and ignores those given with a resume. */
async function restateInstructions(
  rpc: Rpc,
  threadId: string,
  instructions = 'There are none.',
): Promise<void> {
  const text = `These additional instructions replace any earlier ones:\n\n${instructions}`;
  const items = [{ type: 'message', role: 'developer', content: [{ type: 'input_text', text }] }];
  await rpc.call('thread/inject_items', { threadId, items });
}
