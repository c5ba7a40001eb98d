/** Each watchdog, on each real agent. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import type { Scene } from '../../src/demo/model/script.ts';
import { formatMoment } from '../../src/model/format.ts';
import { ACP_CONFIG } from '../rig/acp.ts';
import { cleanUpAfterAll } from '../rig/clean-up.ts';
import { ROOT } from '../rig/places.ts';
import { createWorld, FOREVER, type World } from '../rig/world.ts';
import { CART, lacksChromium, startChromium } from './chromium.ts';

const CLICKS = {
  codex: { tool: 'click', namespace: 'mcp__browser', input: {} },
  claude: { tool: 'mcp__browser__click', input: {} },
  opencode: { tool: 'browser_click', input: {} },
  acp: { tool: 'browser_click', input: {} },
};
const SERVER = JSON.stringify([join(ROOT, 'test', 'rig', 'mcp-server.js'), '--browser']);
const GO_ON = 'go on from there.';

const deferToEnd = cleanUpAfterAll();
let chromium: ReturnType<typeof startChromium> | undefined;

describe.each(Object.keys(CLICKS))('%s', (agent) => {
  const scenes: Record<string, Scene> = {};
  const defer = cleanUpAfterAll();
  let world: World;
  const session = async () => (await world.record('a')).session;
  const timesTold = (ending: string) => world.heard().filter((text) => text.endsWith(ending)).length;

  function configure(watchdogs: string) {
    world.configure(`${ACP_CONFIG}
[profiles.watched]
agent = "${agent}"
mcp.browser = { command = "node", args = ${SERVER} }
[watchdogs]
${watchdogs}`);
  }

  async function play(watchdogs: string, text: string, scene: Scene) {
    configure(watchdogs);
    scenes[text] = scene;
    await world.run('send', 'a', text);
  }

  beforeAll(async () => {
    world = await createWorld(scenes, defer);
    // Claude Code reports usage limits only to a subscription.
    Object.assign(world.env, { ANTHROPIC_API_KEY: '', CLAUDE_CODE_OAUTH_TOKEN: 'made-up' });
    configure('');
    await world.start('a', 'Hello.', '--agent', 'watched');
    await world.run('wait', 'a');
  });

  test('a silent turn is shown as stalled, cut at its limit, and retried when asked', async () => {
    await play('stall_after = "1s"\nturn_limit = "4s"', 'Hang.', [[{ say: 'Let me see.' }, FOREVER]]);
    await expect.poll(async () => (await session()).watch?.stalledSince).toBeDefined();
    await world.untilState('a', 'failed');
    expect(await session()).toMatchObject({
      failure: expect.stringMatching(/limit of 4s. The turn was stopped/),
    });
    configure('');
    await world.run('retry', 'a');
    await world.run('wait', 'a');
    expect(world.heard().at(-1)).toContain(GO_ON);
  });

  test.skipIf(lacksChromium)(
    'a failed browser tool is resumed once with the page (needs chromium)',
    async () => {
      chromium ??= startChromium(deferToEnd);
      const clicking = [[CLICKS[agent]], [FOREVER]];
      scenes['Go on with your task.'] = clicking;
      await play((await chromium).config(), 'Buy a lamp.', clicking);
      await expect
        .poll(async () => {
          const { session, requests } = await world.record('a');
          for (const { id } of requests) await world.run('approve', id);
          return session.failure;
        })
        .toMatch(/browser.click failed.*second try/);
      expect(timesTold('Go on with your task.')).toBe(1);
      expect(world.heard().at(-1)).toContain(`untrusted\n${CART}`);
      expect(world.heard().join()).not.toContain('private balance');
    },
  );

  test('runaway output is cut, and tried once more if the turn was read-only', async () => {
    await world.run('set', 'a', '--access', 'read-only');
    const endless = { say: ['head ', ...Array(400).fill('more '.repeat(200))], wordsPerSecond: 200 };
    await play('output_limit = 20000', 'Ramble.', [[endless, FOREVER]]);
    await expect.poll(async () => (await session()).failure).toMatch(/ran away.*second try/);
    expect(timesTold('Ramble.')).toBe(2);
    const kept = (await world.items('a')).filter(({ text }) => text.startsWith('head '));
    expect(kept.map(({ text }) => text.length <= 4096)).toEqual([true, true]);
  });

  test('a usage limit shows its reset time, and is resumed then', async () => {
    let resetsAt: number | undefined;
    const refuse = () => {
      resetsAt ??= Math.ceil(Date.now() / 1000) * 1000 + 4000;
      return [{ fail: 429, resetsAt }];
    };
    scenes[GO_ON] = [[{ say: 'Resumed.' }]];
    await play('resume_after_limit = true', 'Spend.', [
      [{ say: 'Starting.' }, { plan: [{ step: 'Spend', status: 'pending' }] }],
      ...Array(10).fill(refuse),
    ]);
    await expect.poll(async () => (await session()).activity).toBe('Resumed.');
    expect(await world.items('a')).toContainEqual(
      expect.objectContaining({
        text: expect.stringContaining(`It resets at ${formatMoment(resetsAt)}. Reeve goes on then.`),
      }),
    );
  });

  if (agent === 'opencode')
    test('a long wait for the limit is not left to the agent', async () => {
      const resetsAt = Date.now() + 3_600_000;
      await play('', 'Spend more.', [[{ fail: 429, resetsAt }]]);
      await world.untilState('a', 'failed');
      const { limit } = (await session()).watch;
      expect(limit.resumes).toBe(false);
      expect(Math.abs(limit.resetsAt - resetsAt)).toBeLessThan(60_000);
    });

  test('a full context is compacted after the turn, if the agent can', async () => {
    const { context, capabilities } = await session();
    const contextTokens = Math.round(context.size * 0.4);
    await play('compact_at = 30', 'Fill.', [{ acts: [{ say: 'Full.' }], contextTokens }]);
    await world.run('wait', 'a');
    const compactions = (await world.items('a')).filter(({ text }) => text.startsWith('Compacted'));
    expect(compactions).toHaveLength(capabilities.compact ? 1 : 0);
  });

  test('a structured answer that runs into whitespace is never the result of a run', async () => {
    const replies = [
      [{ say: ['{"lamps":', ...Array(30).fill(' '.repeat(100))], wordsPerSecond: 200 }, FOREVER],
    ];
    scenes[''] = [() => replies.shift() ?? [{ say: '{"lamps":3}' }]];
    const schema = join(world.root, 'schema.json');
    writeFileSync(schema, JSON.stringify({ type: 'object', properties: { lamps: { type: 'integer' } } }));
    const flags = ['--agent', 'watched', '--access', 'read-only', '--schema', schema];
    const { stdout, stderr } = await world.reeve(['run', 'Count the lamps.', ...flags]);
    expect(stderr).toContain('unbroken whitespace');
    expect(JSON.parse(stdout)).toEqual({ lamps: 3 });
  });
});
