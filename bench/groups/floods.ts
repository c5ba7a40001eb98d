/** The person types to a session that sends something monstrous, while another session asks for approval. */
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Act } from '../../src/demo/model/script.ts';
import type { Figure, Group } from '../rig/figures.ts';
import { openReeve } from '../rig/interfaces.ts';
import { interleave, median } from '../rig/samples.ts';
import { timeTyping, whenShown } from '../rig/screen.ts';
import type { Stage } from '../rig/stage.ts';

const KEY_GAP_MS = 15;
/** How far into the load the other session asks, and how long typing goes on after it. */
const ASK_AFTER_MS = 30;
const AFTERMATH_MS = 700;

/** Each is a command's output and then a message, because Codex shortens the first but not the second. */
interface Load {
  name: string;
  command: string;
  output: Buffer | string;
  message: Act;
}

function loads(): Load[] {
  const token = randomBytes(3750).toString('base64');
  const line = randomBytes(3_750_000).toString('base64');
  const binary = randomBytes(1_000_000);
  const log = Array.from({ length: 35_000 }, (_, index) => `line ${index} of a log that goes on and on\n`);
  // With the redirection it is shown as a command, with its output, and not as a read.
  const command = 'cat < load';
  return [
    { name: 'no load', command, output: '', message: { say: 'Nothing.' } },
    {
      name: 'a 5,000-character token',
      command: `echo ${token}`,
      output: '',
      message: { say: `\`\`\`sh\necho ${token}\n\`\`\`\n${token}` },
    },
    { name: 'a 5 MB line', command, output: line, message: { say: [line] } },
    { name: '1 MB of binary data', command, output: binary, message: { say: [binary.toString()] } },
    { name: '35,000 lines', command, output: log.join(''), message: { say: log, wordsPerSecond: 20_000 } },
  ];
}

export const floods: Group = async (stage, runs) => {
  // The watchdog would cut the longest messages short.
  stage.configure('[watchdogs]\noutput_limit = "off"\n');
  await stage.fillList(2);
  const all = loads();
  const runsOf = await interleave(runs, all, (load) => measure(stage, load));
  return [
    ...all.map(
      (load): Figure => ({
        name: `Longest key delay with ${load.name}, ms`,
        reeve: Math.max(...runsOf(load).map(({ keyMs }) => keyMs)),
        target: { atMost: 60 },
      }),
    ),
    ...all.map(
      (load): Figure => ({
        name: `Another session's request on screen with ${load.name}, ms`,
        reeve: median(runsOf(load).map(({ requestMs }) => requestMs)),
      }),
    ),
  ];
};

async function measure(stage: Stage, { command, output, message }: Load) {
  writeFileSync(join(stage.project, 'load'), output);
  const asker = await stage.addSession('asker');
  const { pty, session, close } = await openReeve(stage);

  let startMessage = () => {};
  const asked = new Promise<void>((resolve) => {
    startMessage = resolve;
  }).then(() => sleep(ASK_AFTER_MS).then(() => performance.now()));
  const ask = stage.cue([[{ until: asked }, { run: 'touch wanted', because: 'It is needed' }]]);
  await stage.source.call('message/send', { session: asker, text: ask, mode: 'steer' });
  await stage.until(asker, (record) => record.session.turn?.phase === 'running');

  function playMessage(): Act[] {
    startMessage();
    return [message];
  }
  const requestShown = whenShown(pty, (screen) => screen.includes('request in asker'));
  let isOver = false;
  const typing = timeTyping(pty, () => !isOver, KEY_GAP_MS);
  const text = stage.cue([[{ run: command }], playMessage]);
  await stage.source.call('message/send', { session, text, mode: 'steer' });
  const requestMs = (await requestShown) - (await asked);
  await stage.untilDone(session);
  await sleep(AFTERMATH_MS);
  isOver = true;

  const keyMs = Math.max(...(await typing));
  await close();
  await stage.source.call('session/remove', { session: asker });
  return { keyMs, requestMs };
}
