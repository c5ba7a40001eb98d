/** A draft that goes to the agent as it is. */

import { hostOf } from '../../model/host.ts';
import type { MessageMode } from '../../model/message.ts';
import type { Session } from '../../model/session.ts';
import type { ActionResult } from '../core/action.ts';
import { andThen, call } from '../core/change.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import { whyAway } from '../machines/machines.ts';
import { dockTitle } from '../widgets/editor-rows.ts';
import { draftOf } from '../writing/drafts.ts';
import { attachedImages, type DraftMessage, withImages } from '../writing/images.ts';
import { type Composing, type DraftKind, handOver } from './draft.ts';

export const MESSAGE: DraftKind = {
  title(scene, { session, mode }) {
    const record = recordOf(scene, session);
    const [verb, fate] = whatHappens(mode, record?.session);
    return dockTitle(verb, { record, remark: fate && `· ${fate}` });
  },
  verb: 'send',
  submit: sendMessage,
};

function sendMessage(scene: Scene, { session, mode, afterSend }: Composing, text: string): ActionResult {
  const away = whyAway(scene);
  if (away) return `${away} Your draft is kept.`;
  // Images are read before they are sent, and a later message must not overtake them.
  if (scene.view.sending.some((earlier) => earlier.session === session && earlier.hasImages))
    return 'The last message is still on its way. Your draft is kept.';
  const images = attachedImages(scene, messageTo(scene, session));
  const sent = handOver(
    scene,
    session,
    (sequel) =>
      withImages(
        images,
        (uploads) => call('message/send', { session, text, mode, ...uploads }, sequel),
        sequel.failed,
      ),
    images.length > 0,
  );
  return andThen(scene, sent, afterSend);
}

export function messageTo(scene: Scene, id: string): DraftMessage {
  const { cwd = '', capabilities } = recordOf(scene, id)?.session ?? {};
  return {
    editor: draftOf(scene.view, id),
    machine: hostOf(id),
    directory: cwd,
    takesImages: capabilities?.images ?? false,
  };
}

function whatHappens(mode: MessageMode, session: Session | undefined): [verb: string, fate: string] {
  if (mode === 'follow-up') return ['Follow-up for', session?.turn ? 'waits for its own turn' : ''];
  if (session?.turn?.purpose === 'compact') return ['Steer', 'goes out after compacting'];
  if (session?.turn?.purpose === 'review') return ['Steer', 'goes out after the review'];
  if (session?.turn && !session.capabilities.steer) return ['Queue for', 'this agent cannot be steered'];
  if (session?.turn) return ['Steer', 'joins the running turn'];
  return ['Message to', session?.state === 'stopped' ? 'resumes it' : 'starts a turn'];
}
