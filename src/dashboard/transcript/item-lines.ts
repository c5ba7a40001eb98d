import { elideItem, type Item, type NoticeLevel, type PlanStep } from '../../model/item.ts';
import { LIMITS } from '../../model/limits.ts';
import { plainFirstLine } from '../../model/prose.ts';
import { clean } from '../../terminal/clean.ts';
import { type Line, type Style, span } from '../../terminal/styled.ts';
import { truncate, wrap } from '../../terminal/wrap.ts';
import { blank, hang, hangText, indent } from '../widgets/indent.ts';
import { theme } from '../widgets/theme.ts';
import { callLines, commandLines, editLines, type ItemOptions, subagentLines } from './action-lines.ts';
import type { Entry } from './entries.ts';
import { loadedLanguages } from './highlight.ts';
import { layoutMarkdown, type MarkdownLayout } from './markdown.ts';
import { imagesLine, isLongMessage, messageLines, reeveMessageLines } from './message-lines.ts';
import { proseWidth } from './prose-width.ts';
import { STATUS_MARKS, summaryRow } from './summary-row.ts';

interface Laid extends ItemOptions {
  languages: number;
  lines: readonly Line[];
}

const THOUGHT: Style = { ...theme.quiet, italic: true };
const NOTICES: Record<NoticeLevel, { mark: string; style: Style }> = {
  info: { mark: '· ', style: theme.quiet },
  warning: { mark: '! ', style: theme.attention },
  error: { mark: '✗ ', style: theme.bad },
};
const STEPS: Record<PlanStep['status'], { mark: Line; style?: Style }> = {
  done: { mark: [STATUS_MARKS.done], style: theme.quiet },
  running: { mark: [STATUS_MARKS.running], style: theme.strong },
  pending: { mark: [span('○ ', theme.quiet)] },
};
/** Enough for a wall. Some items never finish while they are on screen. */
const STREAMS_KEPT = 32;

const laidOut = new WeakMap<Item, Laid>();
/** A streaming item is a new object after every delta, so its last layout is kept by its name. */
const streams = new Map<string, MarkdownLayout>();

/** The rows of an item, none wider than `width`, with no blank row around them. An empty item has none. */
export function itemLines(item: Item, options: ItemOptions): readonly Line[] {
  const { width, unfolded, cwd, waiting, nested, query, pagerKey } = options;
  const languages = loadedLanguages();
  const known = laidOut.get(item);
  if (
    known?.width === width &&
    known.unfolded === unfolded &&
    known.cwd === cwd &&
    known.waiting === waiting &&
    known.nested === nested &&
    known.query === query &&
    known.pagerKey === pagerKey &&
    known.languages === languages
  ) {
    return known.lines;
  }
  const preview = elideItem(item, LIMITS.itemPreviewLength);
  const lines = nested
    ? indent(blank(2), width, (room) => layOut(preview, { ...options, width: room }))
    : layOut(preview, options);
  laidOut.set(item, { ...options, languages, lines });
  return lines;
}

export function canUnfold(item: Entry): boolean {
  switch (item.kind) {
    case 'changes':
      return item.turn.fileCount > 0;
    case 'group':
    case 'rewound':
    case 'command':
    case 'tool':
      return true;
    case 'edit':
      return item.files.length > 0;
    case 'reasoning':
      return !item.isNote && item.text.trim() !== '';
    case 'message':
      return item.from !== undefined || isLongMessage(item.text);
    default:
      return false;
  }
}

function layOut(item: Item, options: ItemOptions): readonly Line[] {
  const { width, unfolded } = options;
  switch (item.kind) {
    case 'message': {
      const tag = item.mode === 'steer' ? [span('steer · delivered', theme.quiet)] : [];
      const names = item.images?.map(({ name }) => name) ?? [];
      return [
        ...(item.from
          ? reeveMessageLines(item.text, item.from, options)
          : messageLines(item.text, { width, unfolded, tag })),
        ...(names.length > 0 ? indent(blank(2), width, (room) => [imagesLine(names, room)]) : []),
      ];
    }
    case 'text':
      return proseLines(item, width);
    case 'reasoning':
      return item.isNote ? proseLines(item, width) : reasoningLines(item, options);
    case 'command':
      return commandLines(item, options);
    case 'edit':
      return editLines(item, options);
    case 'tool':
      return callLines(item, options);
    case 'plan':
      return planLines(item, item.steps, width);
    case 'subagent':
      return subagentLines(item, width);
    case 'notice': {
      const { mark, style } = NOTICES[item.level];
      return hangText(span(mark, style), [span(clean(item.text).trim(), style)], proseWidth(width));
    }
  }
}

function proseLines({ session, id, status, text }: Item, width: number): Line[] {
  const name = `${session}\n${id}`;
  const streaming = status === 'running';
  const layout = layoutMarkdown(text, { width, streaming }, streams.get(name));
  streams.delete(name);
  if (streaming) streams.set(name, layout);
  const [oldest] = streams.keys();
  if (oldest !== undefined && streams.size > STREAMS_KEPT) streams.delete(oldest);
  return layout.lines;
}

function reasoningLines(item: Item, { width, unfolded }: ItemOptions): Line[] {
  const mark = span('∴ ', theme.quiet);
  if (!canUnfold(item))
    return item.status === 'running' ? [truncate([mark, span('Thinking', THOUGHT)], width)] : [];
  if (unfolded) {
    const quiet = (row: Line) => row.map(({ text }) => span(text, THOUGHT));
    return hang([mark], width, (room) => proseLines(item, room).map(quiet));
  }
  const gist = plainFirstLine(clean(item.text));
  return [summaryRow({ title: [mark, span(gist, THOUGHT)], unfolded }, width)];
}

function planLines(item: Item, steps: PlanStep[], width: number): Line[] {
  const done = steps.filter(({ status }) => status === 'done').length;
  const progress = steps.length > 0 ? ` · ${done} of ${steps.length} done` : '';
  const stepLines = ({ status, text }: PlanStep, room: number) =>
    hang(STEPS[status].mark, proseWidth(room), (rest) =>
      wrap([span(clean(text).trim(), STEPS[status].style)], rest),
    );
  return [
    truncate([span('≡ Plan', theme.strong), span(progress, theme.quiet)], width),
    ...indent(blank(2), width, (room) => [
      ...proseLines(item, room),
      ...steps.flatMap((step) => stepLines(step, room)),
    ]),
  ];
}
