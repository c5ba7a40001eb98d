/** A session's tools work in the directory that is stored with it, whichever a call names. */
import type { Api } from './api.ts';

/** OpenCode refuses a directory of another repository. */
export async function moveSession(api: Api, sessionID: string, directory: string): Promise<void> {
  await api.call(({ experimental }) =>
    experimental.controlPlane.moveSession({ sessionID, destination: { directory }, moveChanges: false }),
  );
}
