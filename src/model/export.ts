/** A transcript for people and programs outside Reeve. */
import { fenced } from './fenced.ts';
import { unifiedDiff } from './file-change.ts';
import type { Item } from './item.ts';
import type { Session } from './session.ts';

/** Not yet cleaned. */
export function toMarkdown({ name, agent, mode, cwd, createdAt }: Session, items: Item[]): string {
  const facts = [agent, mode?.model, cwd, new Date(createdAt).toISOString()].filter(Boolean).join(' · ');
  return `${[`# ${name}`, facts, ...items.map(blockOf).filter(Boolean)].join('\n\n')}\n`;
}

function blockOf(item: Item): string {
  const status = item.status === 'done' ? '' : ` (${item.status})`;
  const quoted = (text: string) => text.trim().replace(/^/gm, '> ');
  switch (item.kind) {
    case 'message':
      return `## ${item.from ? `Reeve (${item.from})` : 'You'}\n\n${quoted(item.text)}`;
    case 'text':
      return item.text.trim() + status;
    case 'reasoning':
      return item.isNote ? item.text.trim() : item.text.trim() && quoted(`Thinking: ${item.text}`);
    case 'command':
      return `${item.byPerson ? 'Your command' : 'Command'}${status}${item.exitCode ? `, exit ${item.exitCode}` : ''}:\n\n${fenced(`$ ${item.text}\n${item.output}`, 'console')}`;
    case 'edit':
      return `Edit${status}:\n\n${fenced(unifiedDiff(item.files) || item.text, 'diff')}`;
    case 'tool':
      return `Tool${status}:\n\n${fenced([item.text, item.input, item.output].filter(Boolean).join('\n'))}`;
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
