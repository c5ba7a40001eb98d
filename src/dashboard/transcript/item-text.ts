import { callTitle, toolOutput } from '../../model/call-wording.ts';
import { unifiedDiff } from '../../model/file-change.ts';
import type { ItemContent, PlanStep } from '../../model/item.ts';
import { withoutPrivateMarks } from '../../model/private-marks.ts';
import { readableJson } from '../../model/readable-json.ts';
import { cleanKeepingTabs } from '../../terminal/clean.ts';

const BOXES: Record<PlanStep['status'], string> = { done: '[x]', running: '[>]', pending: '[ ]' };

/** All that an item holds, cleaned but neither wrapped nor folded: for a pager, the clipboard and search. */
export function itemText(item: ItemContent, cwd = ''): string {
  return [callTitle(item, cwd) ?? '', ...parts(item)]
    .map((part) => cleanKeepingTabs(part).trimEnd())
    .filter((part) => part !== '')
    .join('\n');
}

function parts(item: ItemContent): string[] {
  switch (item.kind) {
    case 'command':
      return [`$ ${item.text}`, item.output];
    case 'tool':
      return [
        item.retrievals || item.title ? '' : item.text,
        readableJson(item.input),
        toolOutput(item),
        ...(item.paths ?? []),
      ];
    case 'edit':
      return item.files.length > 0 ? item.files.map((file) => unifiedDiff([file])) : [item.text];
    case 'plan':
      return [item.text, ...item.steps.map(({ status, text }) => `${BOXES[status]} ${text}`)];
    case 'text':
    case 'reasoning':
      return [withoutPrivateMarks(item.text)];
    default:
      return [item.text];
  }
}
