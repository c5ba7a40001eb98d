/** A transcript for people and programs outside Reeve. */

import { callTitle, shownStatus, toolOutput } from './call-wording.ts';
import { fenced, inlineCode } from './fenced.ts';
import { unifiedDiff } from './file-change.ts';
import type { Item } from './item.ts';
import type { PastTurn } from './past-turn.ts';
import { withoutPrivateMarks } from './private-marks.ts';
import { readableJson } from './readable-json.ts';
import type { Session } from './session.ts';
import { blocksWithRewinds } from './stretches.ts';

/** Not yet cleaned. */
export function toMarkdown(
  { name, agent, mode, cwd, createdAt }: Session,
  items: Item[],
  turns: PastTurn[] = [],
): string {
  const facts = [agent, mode?.model, cwd, new Date(createdAt).toISOString()].filter(Boolean).join(' · ');
  const blocks = blocksWithRewinds(
    items,
    turns,
    (item) => blockOf(item, cwd),
    (mark) => `**[${mark}]**`,
  );
  return `${[`# ${name}`, facts, ...blocks.filter(Boolean)].join('\n\n')}\n`;
}

function blockOf(item: Item, cwd: string): string {
  const status = shownStatus(item) === 'done' ? '' : ` (${shownStatus(item)})`;
  const title = callTitle(item, cwd)?.replace(/\s+/g, ' ');
  // As code, so that a path or a pattern keeps its stars.
  const titled = title && `${inlineCode(title)}${status}`;
  const quoted = (text: string) => text.trim().replace(/^/gm, '> ');
  switch (item.kind) {
    case 'message':
      return `## ${item.from ? `Reeve (${item.from})` : 'You'}\n\n${quoted(item.text)}`;
    case 'text':
      return withoutPrivateMarks(item.text).trim() + status;
    case 'reasoning':
      return item.isNote ? item.text.trim() : item.text.trim() && quoted(`Thinking: ${item.text}`);
    case 'command':
      if (titled) return `${titled}:\n\n${fenced(`$ ${item.text}\n${item.output}`, 'console')}`;
      return `${item.byPerson ? 'Your command' : 'Command'}${status}${item.exitCode ? `, exit ${item.exitCode}` : ''}:\n\n${fenced(`$ ${item.text}\n${item.output}`, 'console')}`;
    case 'edit':
      return `Edit${status}:\n\n${fenced(unifiedDiff(item.files) || item.text, 'diff')}`;
    case 'tool':
      return `${titled ?? `Tool${status}`}:\n\n${fenced([item.text, readableJson(item.input), toolOutput(item)].filter(Boolean).join('\n'))}`;
    case 'plan':
      return [
        item.text,
        ...item.steps.map((step) => `- [${step.status === 'done' ? 'x' : ' '}] ${step.text}`),
      ]
        .join('\n')
        .trim();
    case 'subagent':
      return `Sub-agent${status}: ${item.text}`;
    case 'notice':
      return quoted(`Notice: ${item.text}`);
  }
}
