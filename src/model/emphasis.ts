/**
 * Decides which stars and underscores of a model's text are emphasis. Markdown's own rules take them out of
 * `pkg/__init__.py` and `a*b*c`, and leave them in `**注意：**请`.
 */

/** A run of `*` or of `_`, outside code. */
export interface MarkRun {
  index: number;
  text: string;
  /** Undefined if the run is only text. */
  role?: 'opens' | 'closes';
}

export interface Emphasis {
  runs: MarkRun[];
  /** What would close the marks that are open at the end, outermost first, with a code span last. */
  unclosed: { index: number; mark: string }[];
}

const CJK = String.raw`\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}`;
/** A letter or digit of a script that puts spaces around its words. */
const SPACED = String.raw`(?![${CJK}])[\p{L}\p{N}]`;
const pattern = (source: string) => new RegExp(source, 'u');

const TOKEN = /\\[^\s\p{L}\p{N}]|`+|\*+|_+/gu;
const CONTEXT = 12;
const DEEPEST = 20;
/** Inside a word, a path or an expression. A slash may also stand between two words in bold. */
const AFTER_CODE = pattern(String.raw`(?:${SPACED}|[\\)\]$=]|(?<![*_])/)$`);
const STARTS_WORDS = /^[\p{L}\p{N}\p{Ps}\p{Pi}\p{So}`"'~]|^\*/u;
const PYTHON_ARGUMENTS = /^(?:kw)?args\b(?!\*)/;
const BEFORE_CODE = pattern(String.raw`^(?:${SPACED}|[(\\]|[./]${SPACED}|/\*?[/.])`);
/** `__init__`, or `_draft_.md`. */
const UNDERSCORED_NAME = /^(?:__\w+__|_\w+_(?:\/|\.\w))/;
const NAME_LENGTH = 80;
const WORD = /[\p{L}\p{N}]/u;

export function readEmphasis(text: string): Emphasis {
  const runs: MarkRun[] = [];
  let open: { run: MarkRun; mark: string }[] = [];
  let code: Emphasis['unclosed'] = [];
  const tokens = new RegExp(TOKEN);
  for (let token = tokens.exec(text); token; token = tokens.exec(text)) {
    const { 0: found, index } = token;
    const end = index + found.length;
    if (found.startsWith('\\')) continue;
    if (found.startsWith('`')) {
      const closing = new RegExp(`(?<!\`)${found}(?!\`)`, 'g');
      closing.lastIndex = end;
      if (closing.test(text)) tokens.lastIndex = closing.lastIndex;
      else if (code.length === 0) code = [{ index, mark: found }];
      continue;
    }
    const run: MarkRun = { index, text: found };
    runs.push(run);
    const marks = found.length === 3 ? [found.slice(1), found.slice(2)] : found.length < 3 ? [found] : [];
    let outermost = index;
    for (const mark of marks) {
      const opener = open.findLast((each) => each.mark === mark)?.run;
      if (!opener || !canClose(text, run, opener)) continue;
      opener.role = 'opens';
      run.role = 'closes';
      outermost = Math.min(outermost, opener.index);
      open = open.filter((each) => each.run !== opener || each.mark !== mark);
    }
    if (run.role) open = open.filter((each) => each.run.index <= outermost);
    else if (canOpen(text, run)) open = [...open, ...marks.map((mark) => ({ run, mark }))].slice(-DEEPEST);
  }
  const marks = open.map(({ run, mark }) => ({ index: run.index, mark }));
  return {
    runs,
    unclosed: [...marks.filter(({ index }) => index < (code[0]?.index ?? text.length)), ...code],
  };
}

function around(text: string, { index, text: { length } }: MarkRun) {
  const end = index + length;
  return { before: text.slice(Math.max(0, index - CONTEXT), index), after: text.slice(end, end + CONTEXT) };
}

function canOpen(text: string, run: MarkRun): boolean {
  const { before, after } = around(text, run);
  if (!/^\S/.test(after) || AFTER_CODE.test(before) || PYTHON_ARGUMENTS.test(after)) return false;
  if (run.text.startsWith('_') && UNDERSCORED_NAME.test(text.slice(run.index, run.index + NAME_LENGTH)))
    return false;
  if (run.text.startsWith('_'))
    return !WORD.test(before.slice(-1)) && !/[.@-]$/.test(before) && STARTS_WORDS.test(after);
  if (run.text === '*') return !before.endsWith('.') && STARTS_WORDS.test(after);
  return !/^\/\*|^[,;)]/.test(after) && !(before.endsWith('/') && after.startsWith('/'));
}

function canClose(text: string, run: MarkRun, opener: MarkRun): boolean {
  const { before, after } = around(text, run);
  if (!/\S$/.test(before)) return false;
  if (run.text.startsWith('_')) return !/^[\p{L}\p{N}/]/u.test(after) && !BEFORE_CODE.test(after);
  if (run.text === '*') return !before.endsWith('/') && !BEFORE_CODE.test(after);
  // A folder's name in bold ends in a slash too, but does not begin with one.
  if (before.endsWith('/')) return !around(text, opener).after.startsWith('/') && !/^(?:\/|\.\w)/.test(after);
  return !(/\d$/.test(before) && /^\d/.test(after));
}

/** Puts something else in the place of each run. */
export function replaceRuns(text: string, runs: MarkRun[], replace: (run: MarkRun) => string): string {
  let result = '';
  let position = 0;
  for (const run of runs) {
    result += text.slice(position, run.index) + replace(run);
    position = run.index + run.text.length;
  }
  return result + text.slice(position);
}

/** For a line that is shown without styles. */
export function withoutEmphasis(line: string): string {
  return replaceRuns(line, readEmphasis(line).runs, ({ role, text }) => (role ? '' : text));
}
