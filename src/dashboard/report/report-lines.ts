/** The report that `reeve report` prints, as lines. */

import type { Report } from '../../model/report.ts';
import { type ReportEntry, reportHeadline, reportSections } from '../../model/report-wording.ts';
import { cleanLine, revealLine } from '../../terminal/clean.ts';
import { type Line, span } from '../../terminal/styled.ts';
import { truncate, wrap } from '../../terminal/wrap.ts';
import { keepLast, oncePer } from '../core/memo.ts';
import { hangText } from '../widgets/indent.ts';
import { theme } from '../widgets/theme.ts';

const MARKS: Record<ReportEntry['tone'], string> = { good: '✓ ', bad: '✗ ', attention: '◆ ', quiet: '○ ' };

const sectionsOf = oncePer(reportSections);

function markOf({ tone }: ReportEntry) {
  return span(MARKS[tone], theme[tone]);
}

function wordsOf({ name, text, quotesRequest }: ReportEntry): Line {
  return [span(cleanLine(name), theme.strong), span(` ${(quotesRequest ? revealLine : cleanLine)(text)}`)];
}

export const reportLines = keepLast((report: Report, width: number): Line[] => [
  ...wrap([span(cleanLine(reportHeadline(report)))], width),
  ...sectionsOf(report).flatMap(({ title, entries }) => [
    [],
    [span(title, theme.strong)],
    ...entries.flatMap((entry) => [
      ...hangText(markOf(entry), wordsOf(entry), width),
      ...entry.details.flatMap((text) => hangText(span('    '), [span(cleanLine(text), theme.quiet)], width)),
    ]),
  ]),
]);

/** What went wrong, and then what landed, a line for each. */
export function reportExcerpt(report: Report, width: number, most: number): Line[] {
  const setbacks = report.notLanded.filter(
    ({ task, state }) => task && (state === 'failed' || state === 'needs-you'),
  );
  const brief = {
    ...report,
    notLanded: setbacks.slice(0, most),
    landed: report.landed.slice(-most),
    denied: [],
    reviews: [],
  };
  return reportSections({ ...brief, spent: { ...brief.spent, partialCost: undefined } })
    .toReversed()
    .flatMap(({ entries }) => entries)
    .slice(0, most)
    .map((entry) => truncate([markOf(entry), ...wordsOf(entry)], width));
}
