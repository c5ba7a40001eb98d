/** A message's images are those that its text mentions, so they are saved, recalled and taken back with it. */

import { basename, resolve } from 'node:path';
import { hostOf } from '../../model/host.ts';
import type { Upload } from '../../model/message.ts';
import { describeError } from '../../model/problem.ts';
import { type Editor, insertText, textBeforeCursor, textInSight } from '../../terminal/editor/editor.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { type Change, type Effect, notify } from '../change.ts';
import { typedDirectory } from '../form/form.ts';
import type { Machine } from '../machines/machines.ts';
import { perScene, recordOf, type Scene } from '../scene.ts';
import { theme } from '../theme.ts';
import { imagesLine } from '../transcript/message-lines.ts';
import { draftOf, FORM_DRAFT } from './drafts.ts';
import { mention, mentionedImages } from './mentions.ts';

export const TAKES_NO_IMAGES = 'This agent takes no images, only paths.';

interface Writing {
  editor: Editor;
  machine: Machine;
  /** On that machine. */
  directory: string;
  /** Before there is a session, only the supervisor knows. */
  takesImages: boolean;
}

const writingOf = perScene((scene): Writing | null => {
  const { view } = scene;
  const { focus } = view;
  if (focus.type === 'form') {
    const directory = absolute(scene, scene.cwd, typedDirectory(view.form).trim());
    return { editor: draftOf(view, FORM_DRAFT), machine: view.form.machine, directory, takesImages: true };
  }
  const session = focus.type === 'composer' ? recordOf(scene, focus.session)?.session : undefined;
  if (!session) return null;
  return {
    editor: draftOf(view, session.id),
    machine: hostOf(session.id),
    directory: session.cwd,
    takesImages: session.capabilities.images,
  };
});

/** Whether the text that has the focus is a new message. */
export function isWritingMessage({ view: { focus, form } }: Scene): boolean {
  return focus.type === 'composer' || (focus.type === 'form' && form.field === 'message');
}

export function takesImages(scene: Scene): boolean {
  return isWritingMessage(scene) && writingOf(scene)?.takesImages === true;
}

/** What a folded paste mentions does not count: the person cannot see it. */
const mentioned = perScene((scene): string[] => {
  const writing = writingOf(scene);
  if (!writing) return [];
  const paths = mentionedImages(textInSight(writing.editor));
  // Images are read here, where another machine's directory means nothing.
  const base = writing.machine === null ? writing.directory : absolute(scene, '/', scene.cwd);
  return [...new Set(paths.map((path) => absolute(scene, base, path)))];
});

/** The files that would go with the message being written. */
export function attachedImages(scene: Scene): string[] {
  return writingOf(scene)?.takesImages ? mentioned(scene) : [];
}

export function attachedLines(scene: Scene, width: number): Line[] {
  if (mentioned(scene).length === 0) return [];
  const names = attachedImages(scene).map((path) => basename(path));
  const origin = writingOf(scene)?.machine ? ' from this machine' : '';
  return [
    names.length > 0
      ? [span('  '), ...imagesLine(names, Math.max(1, width - 2 - origin.length)), span(origin, theme.quiet)]
      : [span(TAKES_NO_IMAGES, theme.attention)],
  ];
}

/** Goes on from an `@` before the cursor, or else starts a word of its own. */
export function insertMention(editor: Editor, path: string): Editor {
  const before = textBeforeCursor(editor);
  const text = path === '' ? '@' : `${mention(path)} `;
  if (/(?<![^\s(])@$/.test(before)) return insertText(editor, text.slice(1));
  return insertText(editor, /[^\s(]$/.test(before) ? ` ${text}` : text);
}

/** Reads the images, then sends. If one cannot be read, nothing is sent. */
export function withImages(
  paths: string[],
  send: (uploads: { images?: Upload[] }) => Effect,
  failed: (scene: Scene, reason: string) => Change,
): Effect {
  if (paths.length === 0) return send({});
  return (ports) =>
    ports.readImages(paths).then(
      (images) => send({ images })(ports),
      (error: unknown) => (scene: Scene) => {
        const reason = `${describeError(error)} Without its @, a path is only text.`;
        return { ...notify('failed', reason), ...failed(scene, reason) };
      },
    );
}

function absolute({ home }: Scene, base: string, path: string): string {
  return resolve(
    base,
    path.replace(/^~(?=\/|$)/, () => home),
  );
}
