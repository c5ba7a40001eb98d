import { isLooking, sendMark } from '../attention/absence.ts';
import { perform, type Update } from '../core/change.ts';
import type { Errands } from '../core/errand.ts';
import { focusedPage } from '../core/page.ts';
import { openRequests } from '../inbox/inbox.ts';
import { isAnyConnected, isConnected, machinesIn } from '../machines/machines.ts';
import { unsavedDrafts } from '../writing/draft-sharing.ts';

const LEAVE_MS = 2000;
/** An empty popup stays until no key has come for this long, so that none lands in the pane behind it. */
const LINGER_MS = 1000;

export const LEAVING: Errands = {
  closePopup(scene) {
    const { decided, notice, lastKeyAt } = scene.view;
    if (focusedPage(scene).keepsPopup || notice?.keepsPopup) return null;
    if (scene.purpose.type !== 'answer' || !scene.source.overview || !isConnected(scene, null)) return null;
    if (machinesIn(scene, 'connecting').length > 0) return null;
    // Someone who has only opened it must get to read that a host is missing.
    if (lastKeyAt === 0 && machinesIn(scene, 'away').length > 0) return null;
    if (openRequests(scene).length + decided.length > 0 || notice?.tone === 'failed') return null;
    return { subject: lastKeyAt, afterMs: LINGER_MS, update: () => ({ leaving: 'left' }) };
  },

  leave(scene) {
    const { leaving, sending } = scene.view;
    if (!leaving) return null;
    const isSending =
      sending.length > 0 || Object.values(scene.pages).some((page) => page.isSending?.(scene.view));
    const isSaving = unsavedDrafts(scene.view).length > 0;
    const waits = (isSending && isAnyConnected(scene)) || (isSaving && isConnected(scene, null));
    const update: Update = (last) => {
      const unsaved = unsavedDrafts(last.view).flatMap(([, text]) => (text === '' ? [] : [text]));
      const effect = perform((ports) => {
        // Not awaited: a supervisor that hangs must not keep the person here.
        if (isLooking(last)) void sendMark(last)(ports);
        ports.end({ exit: leaving, unsaved });
      });
      return { effect };
    };
    return { subject: waits, afterMs: waits ? LEAVE_MS : 0, update };
  },
};
