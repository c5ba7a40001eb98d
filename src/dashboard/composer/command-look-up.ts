/** A command that is not Reeve's. Only the session's machine knows whether it is the agent's, or a directory. */

import type { Source } from '../../api/source.ts';
import { hostOf } from '../../model/host.ts';
import { cleanLine } from '../../terminal/clean.ts';
import { editorText } from '../../terminal/editor/editor.ts';
import { span } from '../../terminal/styled.ts';
import { wrap } from '../../terminal/wrap.ts';
import { confirm } from '../confirm/confirm-page.ts';
import { attempt } from '../core/action.ts';
import { andThen, type Change, notify } from '../core/change.ts';
import type { Scene } from '../core/scene.ts';
import { draftOf } from '../writing/drafts.ts';
import { type Composing, type Delivery, handOver } from './draft.ts';
import { messageDelivery, sendMessage } from './message-draft.ts';

interface Question {
  name: string;
  /** What the agent gets, if it has such a command. */
  text: string;
  /** It is also sent if its first word is a directory. */
  mayBePath?: boolean;
  /** If it has none. `own` is empty if the agent could not be asked. */
  whyNot(scene: Scene, own: string[]): string;
  /** Sending it as it is would do no good. Without this the person is asked, as an agent may have unlisted commands. */
  isFinal?: boolean;
}

export function lookUp(scene: Scene, focus: Composing, question: Question): Change {
  const { session } = focus;
  const { name, text, mayBePath, whyNot, isFinal } = question;
  const message = messageDelivery(scene, focus, text);
  const deliver: Delivery =
    (sequel) =>
    async ({ source }) => {
      const isPath = mayBePath && (await isDirectory(source, session, name));
      const own = isPath ? [] : await commandsOf(source, session);
      return (later) => {
        const isThere = isStillAt(later, focus);
        if (isPath || own.includes(name))
          return andThen(later, { effect: message(sequel) }, isThere ? focus.afterSend : undefined);
        const why = whyNot(later, own);
        const outcome =
          isThere && !isFinal
            ? askToSend(focus, question, why)
            : notify('failed', `${why} Your draft is kept.`);
        return { ...sequel.failed(later), ...outcome };
      };
    };
  return handOver(scene, session, deliver, true);
}

function askToSend(focus: Composing, { name, text }: Question, why: string): Change {
  return confirm({
    answer: 'send',
    session: focus.session,
    from: focus,
    question: () => `Send /${name} to the agent as it is?`,
    lines: (_, width) => wrap([span(cleanLine(why))], width),
    act: (scene) => attempt((now) => sendMessage(now, focus, text), scene, ''),
  });
}

/** Whether the person has neither left the composer nor begun another text. */
function isStillAt({ view }: Scene, { session }: Composing): boolean {
  return (
    view.focus.type === 'composer' &&
    view.focus.session === session &&
    editorText(draftOf(view, session)) === ''
  );
}

async function isDirectory(source: Source, session: string, name: string): Promise<boolean> {
  const found = source.call('directory/complete', { typed: `/${name}`, base: '/' }, hostOf(session));
  return found.then(
    (paths) => paths.includes(`/${name}/`),
    () => false,
  );
}

async function commandsOf(source: Source, session: string): Promise<string[]> {
  const commands = await source.call('session/commands', { session }).catch(() => []);
  return commands.map(({ name }) => name);
}
