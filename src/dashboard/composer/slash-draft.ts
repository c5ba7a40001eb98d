/** A draft that starts with a slash: a command of Reeve's, one of the agent's, or prose that starts with a path. */

import { nearest } from '../../config/nearest.ts';
import { editorText } from '../../terminal/editor/editor.ts';
import type { ActionResult } from '../core/action.ts';
import { recordOf, type Scene } from '../core/scene.ts';
import { dockTitle } from '../widgets/editor-rows.ts';
import { draftOf } from '../writing/drafts.ts';
import { type Command, usageOf } from './command.ts';
import { lookUp } from './command-look-up.ts';
import { AGENTS_OWN, COMMANDS, commandNamed } from './command-table.ts';
import { type Composing, type DraftKind, whyHeldBack } from './draft.ts';
import { MESSAGE, sendMessage } from './message-draft.ts';

/** A first word with a dot or a second slash is a path. */
const CALL = /^\/(\w[\w:-]{0,200})(?:\s+(.*))?$/s;

export const SLASH_COMMAND: DraftKind = {
  title(scene, focus) {
    const [, name = ''] = CALL.exec(editorText(draftOf(scene.view, focus.session))) ?? [];
    const command = commandNamed(name);
    if (!command) return MESSAGE.title(scene, focus);
    const remark = `· ${command.does}`;
    return dockTitle(`${usageOf(command)} in`, { record: recordOf(scene, focus.session), remark });
  },
  verb: 'send',
  submit,
};

function submit(scene: Scene, focus: Composing, text: string): ActionResult {
  if (text.trim() === '/') return 'Type the name of a command after it.';
  const [, name, rest = ''] = CALL.exec(text) ?? [];
  const record = recordOf(scene, focus.session);
  if (name === undefined || !record) return sendMessage(scene, focus, text);
  const obstacle = whyHeldBack(scene, focus.session);
  if (obstacle) return obstacle;
  const command = commandNamed(name);
  const argument = rest.trim();
  if (command) return whyRefused(command, argument) ?? command.run({ scene, focus, record, text, argument });

  const hidden = name.startsWith(AGENTS_OWN) && commandNamed(name.slice(AGENTS_OWN.length));
  if (hidden) {
    const whyNot = () => `This agent names no /${hidden.name} of its own.`;
    return lookUp(scene, focus, { name: hidden.name, text: text.replace(AGENTS_OWN, ''), whyNot });
  }
  const whyNot = (later: Scene, own: string[]) => whyUnknown(later, focus.session, name, own);
  return lookUp(scene, focus, { name, text, mayBePath: true, whyNot });
}

function whyRefused(command: Command, argument: string): string | null {
  const { name, takes } = command;
  if (argument === '' || takes === 'text' || (takes === 'word' && !/\s/.test(argument))) return null;
  return takes
    ? `/${name} takes one word: ${usageOf(command)}. Your draft is kept.`
    : `/${name} takes no text. Send it alone. Your draft is kept.`;
}

function whyUnknown(scene: Scene, session: string, name: string, own: string[]): string {
  const guess = nearest(name, [...COMMANDS.map((command) => command.name), ...own]);
  const hasAnswered = own.length > 0 || recordOf(scene, session)?.session.link === 'open';
  const fact = hasAnswered
    ? `There is no command /${name}.`
    : `Reeve has no /${name}, and the agent is not running to say whether it has.`;
  return guess ? `${fact} Did you mean /${guess}?` : fact;
}
