import type { Command } from 'commander';
import { readTranscript, readTurns } from '../../api/read-transcript.ts';
import type { Source } from '../../api/source.ts';
import { itemJson, messageJson, sessionJson } from '../../client/json.ts';
import { recordOf, until } from '../../client/until.ts';
import { itemText } from '../../dashboard/transcript/item-text.ts';
import { callTitle, retrievalsOf, shownStatus } from '../../model/call-wording.ts';
import { generatedPaths, type Item } from '../../model/item.ts';
import type { PastTurn } from '../../model/past-turn.ts';
import { Problem } from '../../model/problem.ts';
import { describeStanding } from '../../model/pull-request.ts';
import type { Session } from '../../model/session.ts';
import { blocksWithRewinds, type MarkedItem, REWOUND_WORDS, withRewinds } from '../../model/stretches.ts';
import type { TranscriptId } from '../../model/transcript.ts';
import { cleanLine, revealLine } from '../../terminal/clean.ts';
import { define, wantsJson, withSession } from '../core/command.ts';
import { type Printout, print } from '../core/output.ts';
import { requestText } from '../core/request-text.ts';
import { backgroundText } from './background.ts';
import { outboxText } from './messages.ts';

export function addShow(program: Command): void {
  define(program, {
    usage: 'show <session>',
    summary: "print a session's transcript",
    example: 'reeve show fix-login --follow',
  })
    .option('--follow', 'go on printing items as they finish; with --json, one item to a line')
    .option('--subagent <name>', "a sub-agent's transcript, by its name or id")
    .action((name: string, { follow, subagent }: { follow?: boolean; subagent?: string }, command: Command) =>
      withSession(name, async (source, { session }) => {
        const known = session.subagents.findLast((candidate) => candidate.name === subagent);
        const transcript = { session: session.id, subagent: known?.id ?? subagent ?? null };
        const items = await readTranscript(source, transcript);
        if (subagent && items.length === 0) {
          throw new Problem(
            'not-found',
            `No sub-agent "${subagent}" has a transcript. \`reeve show ${session.id}\` names them.`,
          );
        }
        const turns = await readTurns(source, session);
        const asJson = wantsJson(command);
        if (follow) await followTranscript(source, transcript, withRewinds(items, turns), asJson);
        else print(await snapshot(source, session.id, items, turns), asJson);
      }),
    );
}

async function snapshot(source: Source, id: string, items: Item[], turns: PastTurn[]): Promise<Printout> {
  const messages = await source.call('message/list', { session: id });
  const { session, outbox, requests } = recordOf(source, id);
  const files = [...new Set(items.flatMap(generatedPaths))];
  const billed = session.billing ? [`billed to ${session.billing.payer}`] : [];
  const blocks = [
    [session.name, session.agent, session.state, session.cwd, ...billed].join(' · '),
    ...blocksWithRewinds(
      items,
      turns,
      (item) => plainItem(item, session.cwd),
      (mark) => `[${mark}]`,
    ),
    pullRequestsText(session),
    files.length > 0 && `Generated:\n${files.map((path) => `  ${revealLine(path)}`).join('\n')}`,
    backgroundText(session.background ?? []),
    outboxText(outbox),
    ...requests.map((request) => requestText(request, session.name, session)),
  ];
  return {
    json: {
      session: sessionJson(session),
      items: withRewinds(items, turns).map(itemJson),
      messages: messages.map(messageJson),
      files,
    },
    text: blocks.filter(Boolean).join('\n\n'),
  };
}

/** Runs until it is interrupted, or the session or its supervisor is gone. */
async function followTranscript(
  source: Source,
  transcript: TranscriptId,
  history: MarkedItem[],
  asJson: boolean,
): Promise<void> {
  const { cwd } = recordOf(source, transcript.session).session;
  const printed = new Set<number>();
  function printFinished(items: MarkedItem[]): void {
    for (const item of items.filter((item) => item.status !== 'running' && !printed.has(item.seq))) {
      printed.add(item.seq);
      const text = plainItem(item, cwd);
      const mark = item.rewound ? `[${REWOUND_WORDS[item.rewound]}] ` : '';
      print({ json: itemJson(item), text: text && `${mark}${text}\n` }, asJson);
    }
  }
  printFinished(history);
  source.subscribe(() => printFinished(source.state.transcripts[0]?.items ?? []));
  source.follow([transcript]);
  await until(source, transcript.session, () => false);
}

const LABELS: Partial<Record<Item['kind'], string>> = {
  message: '› ',
  reasoning: '(thinking) ',
  tool: '(tool) ',
  subagent: '(sub-agent) ',
  notice: '! ',
};

function plainItem(item: Item, cwd: string): string {
  const isRetrieval = retrievalsOf(item).length > 0;
  // What a read returned would bury the conversation. `--json` and an export have it.
  if (isRetrieval && shownStatus(item) === 'done') return cleanLine(callTitle(item, cwd) ?? '');
  const text = itemText(item, cwd);
  const kind = item.kind === 'reasoning' && item.isNote ? 'text' : item.kind;
  const author = item.kind === 'message' ? item.from : item.kind === 'command' && item.byPerson && 'you';
  const label = author ? `(${author}) ` : LABELS[kind];
  const exit = item.kind === 'command' && item.exitCode ? `, exit ${item.exitCode}` : '';
  return (
    text &&
    `${(!isRetrieval && label) || ''}${text}${item.status === 'done' ? '' : `\n[${item.status}${exit}]`}`
  );
}

function pullRequestsText({ pullRequest, pullRequests = [] }: Session): string {
  const others = pullRequests.filter((link) => link !== pullRequest?.url);
  const followed = pullRequest ? [`${revealLine(pullRequest.url)} (${describeStanding(pullRequest)})`] : [];
  return [...others, ...followed].map((text) => `Pull request: ${text}`).join('\n');
}
