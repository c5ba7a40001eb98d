/** Which files a command line may have changed. What is not understood may have changed any. */
import { callingsIn, SHELL } from '../../system/shell-calls.ts';

const READS = /^(sleep|echo|printf|cat|ls|pwd|cd|true|false|test|\[|wc|head|tail|grep|date|stat|diff)$/;
const WRITES_OPERANDS = /^(rm|rmdir|mv|cp|ln|touch|mkdir|chmod|tee|sed)$/;
/** What stands for names that are not spelled out. */
const EXPANDS = /[$`*?[{]|\\ |(^|[\s'"])\.\.?\/?(?=[\s'";&|]|$)/;
const SHELL_WITH_TEXT = /^-[a-z]*c[a-z]*$/;

type Reach = 'nothing' | 'named' | 'anything';

/** It is asked for each file of a turn, and parsing is slow. */
const known = new Map<string, Reach>();
const MOST_KNOWN = 1000;

function reachOf(text: string): Reach {
  if (known.size > MOST_KNOWN) known.clear();
  const reach = known.get(text) ?? findReach(text);
  known.set(text, reach);
  return reach;
}

function findReach(text: string): Reach {
  const programs = callingsIn(text)
    .flatMap(({ calls }) => calls)
    .filter(([program, flag = '']) => !(SHELL.test(program) && SHELL_WITH_TEXT.test(flag)))
    .map(([program]) => program);
  const writers = programs.filter((program) => !READS.test(program));
  if (programs.length === 0 || !writers.every((program) => WRITES_OPERANDS.test(program))) return 'anything';
  if (writers.length === 0 && !text.includes('>')) return 'nothing';
  return EXPANDS.test(text) ? 'anything' : 'named';
}

export function mayWrite(text: string): boolean {
  return reachOf(text) !== 'nothing';
}

export function mayReach(text: string, path: string): boolean {
  const reach = reachOf(text);
  return reach === 'anything' || (reach === 'named' && path.split('/').some((part) => text.includes(part)));
}
