/** What an agent does, as opposed to what it says: commands, edits, tool calls and sub-agents. */

import { callTitle, foundNothing, shownStatus, toolOutput } from '../../model/call-wording.ts';
import type { FileChange } from '../../model/file-change.ts';
import { formatDuration, plural, shortPath } from '../../model/format.ts';
import { generatedPaths, type ItemContent } from '../../model/item.ts';
import { jsonGist, readableJson } from '../../model/readable-json.ts';
import { clean, cleanLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { keepEnd, lineWidth, wrapExact } from '../../terminal/wrap.ts';
import { blank, hangText, indent } from '../widgets/indent.ts';
import { theme } from '../widgets/theme.ts';
import { changeCounts, fileName, hunkLines } from './diff-lines.ts';
import { excerptLines, liveLines, type OutputLines, outputSize, readOutput } from './excerpt.ts';
import { type ItemSummary, OUTCOMES, STATUS_MARKS, summaryRow } from './summary-row.ts';

export interface ItemOptions {
  width: number;
  unfolded: boolean;
  /** Paths inside it are shown relative to it. */
  cwd: string;
  /** It has not begun: a request for it is open. */
  waiting?: boolean;
  /** It stands under the row of its group. */
  nested?: boolean;
  /** Lines that hold a word of it are never left out. */
  query?: string;
  /** Named wherever something is left out. */
  pagerKey?: string;
}

type ItemOf<Kind> = Extract<ItemContent, { kind: Kind }>;

const OUTPUT_BAR = [span('  │ ', theme.quiet)];
const OWN_PROMPT = span('you $ ', { ...theme.person, ...theme.strong });
const FOLDED_FILES = 5;
/** A shorter time says nothing. */
const NOTABLE_MS = 100;

export function commandLines(item: ItemOf<'command'>, options: ItemOptions): Line[] {
  if (item.retrievals?.length) return callLines(item, options);
  const { width, unfolded } = options;
  const status = options.waiting ? 'waiting' : item.status;
  const command = clean(item.text).trim();
  const output = readOutput(item.output);
  const hasRun = item.status !== 'denied';
  const exitCode = item.status === 'done' || item.status === 'failed' ? item.exitCode : null;
  const prompt = [
    STATUS_MARKS[exitCode ? 'failed' : status],
    item.byPerson ? OWN_PROMPT : span('$ ', theme.quiet),
  ];
  const duration =
    item.durationMs !== null && item.durationMs >= NOTABLE_MS
      ? [span(formatDuration(item.durationMs), theme.quiet)]
      : [];
  const [firstLine = '', secondLine] = command.split('\n', 2);
  const row = summaryRow(
    {
      title: [...prompt, span(firstLine), span(secondLine === undefined ? '' : ' …', theme.quiet)],
      outcome: exitCode ? span(`exit ${exitCode}`, theme.bad) : OUTCOMES[status],
      details: hasRun ? [duration, outputSize(output)] : [],
      unfolded,
    },
    width,
  );
  const showsWhole = row.some(({ text }) => text === command);
  const whole =
    unfolded && !showsWhole ? indent(blank(4), width, (room) => wrapExact([span(command)], room)) : [];
  // The person ran it to see its output.
  const isShown = unfolded || Boolean(item.byPerson && status !== 'running');
  return [row, ...whole, ...outputLines(item, output, { ...options, unfolded: isShown })];
}

/** A tool call, or a command that only reads. Unfolded, it shows what was really called. */
export function callLines(item: ItemOf<'tool' | 'command'>, options: ItemOptions): Line[] {
  const { width, unfolded, cwd, waiting } = options;
  const isTool = item.kind === 'tool';
  const output = readOutput(isTool ? toolOutput(item) : item.output);
  const status = waiting ? 'waiting' : shownStatus(item);
  const words = callTitle(item, cwd, waiting);
  const gist = isTool && !words && !unfolded ? ` ${cleanLine(jsonGist(item.input, cwd))}` : '';
  const title = [STATUS_MARKS[status], span(cleanLine(words ?? item.text)), span(gist, theme.quiet)];
  // Each agent pads what it has read in its own way, so a count of lines would mislead.
  const size = item.retrievals ? [] : outputSize(output);
  const details = [foundNothing(item) ? [span('no match', theme.quiet)] : size];
  const call = () => readOutput(isTool ? readableJson(item.input) : `$ ${item.text}`);
  return [
    summaryRow({ title, outcome: OUTCOMES[status], details, unfolded }, width),
    ...(unfolded ? indent(blank(2), width, (room) => excerptLines(call(), room, options, theme.quiet)) : []),
    ...(unfolded || !item.retrievals ? outputLines(item, output, options) : []),
    ...generatedLines(generatedPaths(item), options),
  ];
}

/** A path is never cut, since it is there to be opened. */
function generatedLines(paths: string[], { width, unfolded, cwd }: ItemOptions): Line[] {
  const shown = unfolded || paths.length <= FOLDED_FILES ? paths : paths.slice(0, FOLDED_FILES - 1);
  const others = paths.length - shown.length;
  const texts = [
    ...shown.map((path) => span(cleanLine(shortPath(path, { cwd })), theme.code)),
    ...(others > 0 ? [span(plural(others, 'more file'), theme.quiet)] : []),
  ];
  return texts.flatMap((text) => hangText(span('  → ', theme.quiet), [text], width, wrapExact));
}

function outputLines(
  { status }: ItemContent,
  output: OutputLines,
  { width, unfolded, ...excerpt }: ItemOptions,
): Line[] {
  if (!unfolded && status !== 'running') return [];
  return indent(OUTPUT_BAR, width, (room) =>
    unfolded ? excerptLines(output, room, excerpt) : liveLines(output, room),
  );
}

export function editLines(item: ItemOf<'edit'>, { width, unfolded, cwd, waiting }: ItemOptions): Line[] {
  const status = waiting ? 'waiting' : item.status;
  const isDone = item.status === 'done';
  const mark = [...(isDone ? [] : [STATUS_MARKS[status]]), span('✎ ')];
  const outcome = status === 'running' ? span('pending', theme.working) : OUTCOMES[status];
  const row = (name: string, counts: Line, fold: ItemSummary['unfolded']) => {
    const changes = isDone ? counts : counts.map(({ text }) => span(text, theme.quiet));
    const tailWidth = lineWidth(outcome ? [outcome, span(' · '), ...changes] : changes) + 3;
    const room = Math.max(width - tailWidth, Math.floor(width * 0.6)) - lineWidth(mark);
    const title = [...mark, span(keepEnd(name, room))];
    return summaryRow({ title, outcome, details: [changes], unfolded: fold }, width);
  };
  if (item.files.length === 0) return [row(cleanLine(item.text), [], undefined)];

  const shown =
    unfolded || item.files.length <= FOLDED_FILES ? item.files : item.files.slice(0, FOLDED_FILES - 1);
  const others = item.files.slice(shown.length);
  return [
    ...shown.flatMap((file) => [
      row(fileName(file, { cwd, reveal: false }), changeCounts(file), unfolded),
      ...(unfolded ? indent(blank(2), width, (room) => hunkLines(file, { width: room, reveal: false })) : []),
    ]),
    ...(others.length > 0 ? [row(plural(others.length, 'more file'), totalCounts(others), false)] : []),
  ];
}

function totalCounts(files: FileChange[]): Line {
  const total = (side: 'added' | 'removed') => files.reduce((sum, file) => sum + file[side], 0);
  return changeCounts({ added: total('added'), removed: total('removed') });
}

export function subagentLines({ status, text }: ItemOf<'subagent'>, width: number): Line[] {
  const title = [STATUS_MARKS[status], span('sub-agent ', theme.quiet), span(cleanLine(text))];
  const state = status === 'running' ? span('working', theme.working) : span('done', theme.quiet);
  return [summaryRow({ title, outcome: OUTCOMES[status] ?? state }, width)];
}
