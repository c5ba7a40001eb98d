/** A repository's rules about commands. One that allows a command takes it out of the sandbox, unasked. */
import { join } from 'node:path';
import { namesIn, readText } from '../../../system/files.ts';

export interface RuleFile {
  path: string;
  text: string;
}

export function rulesIn(folders: string[]): RuleFile[] {
  return folders
    .flatMap((folder) => namesIn(join(folder, 'rules')).map((name) => join(folder, 'rules', name)))
    .filter((path) => path.endsWith('.rules'))
    .map((path) => ({ path, text: readText(path) ?? '' }));
}

const COMMENT_OR_STRING = /#.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;
const RESTRICTING_CALL = /prefix_rule\((?=[^()]*(?<=[(,])decision=![,)])[\w=!?,[\]]*\)/g;

/** Rules are a program, so this holds only of plain calls that spell out `forbidden` or `prompt`. */
export function onlyRestricts({ text }: RuleFile): boolean {
  if (/"""|'''|\r(?!\n)|[\u2028\u2029]/.test(text)) return false;
  const shape = text.replace(COMMENT_OR_STRING, (token) => {
    if (token.startsWith('#')) return '';
    return /^.(forbidden|prompt).$/.test(token) ? '!' : '?';
  });
  return shape.replace(/\s/g, '').replace(RESTRICTING_CALL, '') === '';
}
