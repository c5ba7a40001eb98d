/** Two hundred sessions stream at once, while the person types to one of them. */
import { readTranscript } from '../../src/api/read-transcript.ts';
import type { Item } from '../../src/model/item.ts';
import type { Group } from '../rig/figures.ts';
import { startFlow, useFirehose } from '../rig/firehose.ts';
import { openReeve } from '../rig/interfaces.ts';
import { median, percentile } from '../rig/samples.ts';
import { timeTyping } from '../rig/screen.ts';
import type { Stage } from '../rig/stage.ts';
import { meterCpu, peakMegabytes } from '../rig/usage.ts';

const SESSIONS = 200;
const SECONDS = 25;
const FLOW = { words: 50 * SECONDS, wordsPerSecond: 50, wordsPerItem: 250 };

export const deltas: Group = async (stage, runs) => {
  useFirehose(stage);
  const others = await stage.addSessions(SESSIONS - 1);
  const measured = [];
  for (let run = 0; run < runs; run += 1) measured.push(await measure(stage, others));
  const echoes = measured.flatMap((run) => run.echoes);
  const name = `${SESSIONS} sessions streaming:`;
  return [
    {
      name: `${name} deltas a second, until the last turn has ended`,
      reeve: median(measured.map(({ rate }) => rate)),
    },
    {
      name: `${name} deltas lost, repeated or out of order`,
      reeve: measured.reduce((sum, { wrong }) => sum + wrong, 0),
      target: { atMost: 0 },
    },
    {
      name: `${name} supervisor's CPU, % of a core`,
      reeve: median(measured.map(({ cpu }) => cpu)),
      target: { atMost: 100 },
    },
    {
      name: `${name} supervisor's peak memory, MB`,
      reeve: peakMegabytes(stage.supervisorPid),
      target: { atMost: 200 },
    },
    { name: `${name} key to echo, p50, ms`, reeve: median(echoes) },
    { name: `${name} key to echo, p99, ms`, reeve: percentile(echoes, 99), target: { atMost: 16 } },
  ];
};

async function measure(stage: Stage, others: string[]) {
  const { pty, session, close } = await openReeve(stage);
  const sessions = [...others, session];
  stage.source.follow([{ session, subagent: null }]);

  await startFlow(stage, sessions, FLOW);
  const start = performance.now();
  const cpuSince = meterCpu(stage.supervisorPid);
  const echoes = await timeTyping(pty, () => performance.now() < start + SECONDS * 1000);
  const cpu = cpuSince();
  for (const id of sessions) await stage.untilDone(id);
  const rate = (SESSIONS * FLOW.words * 1000) / (performance.now() - start);
  await pty.waitFor(`word${FLOW.words}`);

  let wrong = countWrong(stage.source.state.transcripts[0]?.items ?? []);
  for (const id of sessions)
    wrong += countWrong(await readTranscript(stage.source, { session: id, subagent: null }));
  await close();
  return { echoes, cpu, rate, wrong };
}

/** The places in the last turn that do not hold the word which was sent for them. */
function countWrong(items: Item[]): number {
  const turn = items.slice(items.findLastIndex(({ kind }) => kind === 'message') + 1);
  const words = turn.flatMap(({ text }) => text.split(' ').filter(Boolean));
  const right = words.filter((word, index) => word === `word${index + 1}`).length;
  return Math.max(words.length, FLOW.words) - right;
}
