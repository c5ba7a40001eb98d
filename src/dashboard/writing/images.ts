/** A message's images are those that its text mentions, so they are saved, recalled and taken back with it. */

import { basename, resolve } from 'node:path';
import type { Upload } from '../../model/message.ts';
import { describeError } from '../../model/problem.ts';
import { type Editor, insertText, textBeforeCursor, textInSight } from '../../terminal/editor/editor.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { type Change, type Effect, notify } from '../core/change.ts';
import type { Machine, Scene } from '../core/scene.ts';
import { imagesLine } from '../transcript/message-lines.ts';
import { theme } from '../widgets/theme.ts';
import { mention, mentionedImages } from './mentions.ts';

export const TAKES_NO_IMAGES = 'This agent takes no images, only paths.';

export interface DraftMessage {
  editor: Editor;
  machine: Machine;
  /** On that machine. */
  directory: string;
  /** Before there is a session, only the supervisor knows. */
  takesImages: boolean;
}

/** What a folded paste mentions does not count: the person cannot see it. */
function mentioned(scene: Scene, { editor, machine, directory }: DraftMessage): string[] {
  // Images are read here, where another machine's directory means nothing.
  const base = machine === null ? directory : absolute(scene, '/', scene.cwd);
  return [...new Set(mentionedImages(textInSight(editor)).map((path) => absolute(scene, base, path)))];
}

/** The files that would go with the message. */
export function attachedImages(scene: Scene, message: DraftMessage): string[] {
  return message.takesImages ? mentioned(scene, message) : [];
}

export function attachedLines(scene: Scene, message: DraftMessage, width: number): Line[] {
  const names = mentioned(scene, message).map((path) => basename(path));
  if (names.length === 0) return [];
  const origin = message.machine ? ' from this machine' : '';
  return [
    message.takesImages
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

export function absolute({ home }: Scene, base: string, path: string): string {
  return resolve(
    base,
    path.replace(/^~(?=\/|$)/, () => home),
  );
}
