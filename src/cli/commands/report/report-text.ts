/** A report as plain text and as Markdown. What agents wrote stays on its line, and stays text. */
import type { Report } from '../../../model/report.ts';
import { type ReportEntry, reportHeadline, reportSections } from '../../../model/report-wording.ts';
import { cleanLine, revealLine } from '../../../terminal/clean.ts';

export function reportText(report: Report): string {
  const sections = reportSections(report).map(({ title, entries }) => {
    const lines = entries
      .map(cleaned)
      .flatMap(({ name, text, details }) => [
        `  ${name}  ${text}`,
        ...details.map((detail) => `    ${detail}`),
      ]);
    return [title, ...lines].join('\n');
  });
  return [reportHeadline(report), ...sections].join('\n\n');
}

export function reportMarkdown(report: Report): string {
  const sections = reportSections(report).map(({ title, entries }) => {
    const lines = entries
      .map(cleaned)
      .flatMap(({ name, text, details }) => [
        `- **${escaped(name)}** ${escaped(text)}`,
        ...details.map((detail) => `  - ${escaped(detail)}`),
      ]);
    return `## ${title}\n\n${lines.join('\n')}`;
  });
  return ['# Report', escaped(reportHeadline(report)), ...sections].join('\n\n');
}

function cleaned({ name, text, details, quotesRequest }: ReportEntry) {
  return {
    name: cleanLine(name),
    text: (quotesRequest ? revealLine : cleanLine)(text),
    details: details.map(cleanLine),
  };
}

/** No emphasis, link, image, HTML, table or formula comes of it, and no block begins with it. */
function escaped(line: string): string {
  return line
    .trim()
    .replace(/[\\`*_[\]<>&~|#$@]|:(?=\/\/)|(?<=www)\./gi, '\\$&')
    .replace(/^[-+=]|(?<=^\d+)[.)]/, '\\$&');
}
