/** The steps before there is a conversation to follow. */
import type { Clock } from '../../../system/clock.ts';
import { realPath } from '../../../system/real-path.ts';
import type { OpenOptions } from '../../contract.ts';
import { refusedToOpen } from '../opening.ts';
import type { Api } from './api.ts';
import { Session } from './protocol.ts';
import { findSession } from './upgrade.ts';

export async function loadSession(api: Api, options: OpenOptions, clock: Clock): Promise<Session> {
  const { agentSessionId: id, name: title, cwd } = options;
  try {
    if (!id) return await api.read(Session, '/session', { title, location: { directory: cwd } });
    const found = await findSession(api, id, clock);
    // A rewind may go back to a conversation from before the session was given another directory.
    if (realPath(found.location.directory) !== realPath(cwd)) await moveSession(api, id, cwd);
    return found;
  } catch (error) {
    throw refusedToOpen(error);
  }
}

/** A move waits in the session's inbox like a prompt. */
export async function moveSession(api: Api, id: string, directory: string): Promise<void> {
  await api.call('POST', `/session/${id}/move`, { directory });
  await api.call('POST', `/experimental/session/${id}/wait`);
}
