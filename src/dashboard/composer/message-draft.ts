/** A draft that goes to the agent as it is. */

import { hostOf } from '../../model/host.ts';
import type { MessageMode } from '../../model/message.ts';
import type { Session } from '../../model/session.ts';
import type { ActionResult } from '../core/action.ts';
import { andThen, call } from '../core/change.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import { dockTitle } from '../widgets/editor-rows.ts';
import { draftOf } from '../writing/drafts.ts';
import { attachedImages, type DraftMessage, withImages } from '../writing/images.ts';
import { type Composing, type Delivery, type DraftKind, handOver, whyHeldBack } from './draft.ts';

export const MESSAGE: DraftKind = {
  title(scene, { session, mode }) {
    const record = recordOf(scene, session);
    const [verb, fate] = whatHappens(mode, record?.session);
    return dockTitle(verb, { record, remark: fate && `· ${fate}` });
  },
  verb: 'send',
  submit: sendMessage,
};

export function sendMessage(scene: Scene, focus: Composing, text: string): ActionResult {
  const { session, afterSend } = focus;
  const hasImages = attachedImages(scene, messageTo(scene, session)).length > 0;
  return (
    whyHeldBack(scene, session) ??
    andThen(scene, handOver(scene, session, messageDelivery(scene, focus, text), hasImages), afterSend)
  );
}

/** With the images that the draft mentions. */
export function messageDelivery(
  scene: Scene,
  { session, mode }: Composing,
  text: string,
  effort?: string,
): Delivery {
  const images = attachedImages(scene, messageTo(scene, session));
  return (sequel) =>
    withImages(
      images,
      (uploads) =>
        call('message/send', { session, text, mode, ...(effort && { effort }), ...uploads }, sequel),
      sequel.failed,
    );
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
