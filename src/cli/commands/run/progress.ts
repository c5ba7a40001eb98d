/** What a run says while it goes on: lines on standard error, or with `--stream` JSON lines on standard output. */

import type { Source } from '../../../api/source.ts';
import { itemJson, requestJson } from '../../../client/json.ts';
import type { Item } from '../../../model/item.ts';
import { clean, cleanLine } from '../../../terminal/clean.ts';
import { printJson } from '../../core/output.ts';
import { requestText } from '../../core/request-text.ts';

const LINE_LENGTH = 200;
const MARKS: Partial<Record<Item['kind'], string>> = {
  message: '›',
  text: ' ',
  command: '$',
  edit: '✎',
  tool: '(tool)',
  plan: '(plan)',
  subagent: '(sub-agent)',
  notice: '!',
};

export function tell(text: string): void {
  process.stderr.write(`${clean(text)}\n`);
}

interface Options {
  /** What is older belongs to an earlier attempt. */
  since: number;
  stream: boolean;
  wait: boolean;
}

export function showProgress(source: Source, session: string, { since, stream, wait }: Options): void {
  const shown = new Set<number | string>();
  const isNew = (key: number | string) => !shown.has(key) && shown.add(key);
  source.subscribe(() => {
    const { transcripts, overview } = source.state;
    for (const item of transcripts[0]?.items ?? []) {
      if (item.status === 'running' || item.at < since || !isNew(item.seq)) continue;
      if (stream) printJson({ type: 'item', item: itemJson(item) });
      else tellItem(item);
    }
    const record = overview?.records.find((each) => each.session.id === session);
    if (!wait || !record) return;
    for (const request of record.requests.filter(({ id }) => isNew(id))) {
      // The run itself takes the plan of a turn in plan mode.
      if (request.kind === 'plan' && record.session.settings.plan) continue;
      if (stream) printJson({ type: 'request', request: requestJson(request) });
      else tell(requestText(request, record.session.name));
    }
  });
  source.follow([{ session, subagent: null }]);
}

function tellItem({ kind, text, status }: Item): void {
  const line = cleanLine(text.slice(0, LINE_LENGTH));
  const isSaidAnyway = kind === 'notice' && /^Run \S+ /.test(line);
  if (!MARKS[kind] || line === '' || isSaidAnyway) return;
  const rest = text.length > LINE_LENGTH ? ' …' : '';
  tell(`${MARKS[kind]} ${line}${rest}${status === 'done' ? '' : ` [${status}]`}`);
}
