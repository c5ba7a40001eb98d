/** What `reeve run` does alike on every agent. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createStage } from '../conformance/stage.ts';
import { FOREVER } from '../rig/world.ts';
import { testPinnedSettings } from './pinned-scenario.ts';

const SCHEMA = {
  type: 'object',
  properties: {
    title: { type: 'string' },
    note: { type: 'string' },
    owner: { type: ['string', 'null'] },
    count: { type: 'integer', minimum: 1 },
  },
  required: ['title', 'count'],
  additionalProperties: false,
};

export function describeRuns(agent: string): void {
  describe(`reeve run on ${agent}`, () => {
    const stage = createStage(agent);
    const { scenes } = stage;
    const start = (...args: string[]) => stage.world().reeve(['run', '--agent', agent, ...args]);
    const callsAfter = (opening: string) =>
      stage
        .world()
        .calls.filter(({ purpose, messages }) => purpose === 'turn' && messages[0]?.includes(opening));
    function write(name: string, text: string): string {
      const path = join(stage.world().root, name);
      writeFileSync(path, text, { mode: 0o600 });
      return path;
    }

    testPinnedSettings(agent, stage);

    test('an answer that misses the schema gets one read-only correction, and the nulls of the strict form go', async () => {
      scenes[JSON.stringify(SCHEMA)] = [
        ({ messages, body }) => {
          const count = messages.at(-1)?.includes('/count must be >= 1') ? 2 : 0;
          const input = { title: 'Shop', note: null, owner: null, count };
          return [
            body.includes('"name":"StructuredOutput"')
              ? { tool: 'StructuredOutput', input }
              : { say: JSON.stringify(input) },
          ];
        },
      ];
      const schema = write('schema.json', JSON.stringify(SCHEMA));
      const { stdout, stderr, exitCode } = await start('Describe it.', '--schema', schema, '--id', 'shape');

      expect(exitCode, stderr).toBe(0);
      expect(JSON.parse(stdout)).toEqual({ title: 'Shop', owner: null, count: 2 });
      const receipt = await stage.world().run('receipt', 'shape');
      expect(receipt.turns).toMatchObject([{ readOnly: false }, { readOnly: true, status: 'completed' }]);
      const formats = callsAfter('Describe it.').map(({ body }) => {
        const { text, tools } = JSON.parse(body);
        return (text?.format?.schema ?? tools?.find(({ name }) => name === 'StructuredOutput')?.input_schema)
          ?.required;
      });
      const strict = stage.capabilities.structuredOutput ? ['title', 'note', 'owner', 'count'] : undefined;
      expect(formats).toEqual([strict, strict]);
      expect(receipt.usage.tokens.input).toBeGreaterThan(0);
    });

    test('a task plans, works under its grant, stops at the next request, and goes on under its id', async () => {
      const world = stage.world();
      const command = (name: string) => ({ run: `touch ${name}`, because: 'It must.' });
      const canPlan = stage.capabilities.plan;
      scenes['Plan it.'] = [[canPlan ? { propose: 'Touch two files.' } : { say: 'Touch two files.' }]];
      scenes['Do one.'] = [[command('one')], [{ say: 'One is there.' }]];
      scenes['Do two.'] = [[command('two')], [{ say: 'Two is there.' }]];
      const turns = [
        { prompt: 'Plan it.', mode: canPlan ? 'plan' : 'execute' },
        { prompt: 'Do one.' },
        { prompt: 'Do two.' },
      ];
      const run = async (...commands: string[]) => {
        const grants = commands.map((each) => ({ command: each, uses: 1 }));
        const task = write('task.json', JSON.stringify({ id: 'files', turns, grants }));
        const { stdout, stderr } = await start('--task', task, '--json');
        return { stderr, ...JSON.parse(stdout) };
      };

      const first = await run('touch one');
      expect(first, first.stderr).toMatchObject({
        exitCode: 3,
        state: 'needs-you',
        request: { command: 'touch two' },
        stages: [
          { answer: expect.stringContaining('Touch two files.') },
          { answer: 'One is there.' },
          { finished: false },
        ],
        grants: [{ used: 1, state: 'revoked' }],
      });
      expect(first.stderr).toContain('$ touch two');
      expect([world.file('one'), world.file('two'), await world.run('inbox')]).toEqual(['', null, []]);

      const second = await run('touch one', 'touch two');
      expect(second, second.stderr).toMatchObject({
        exitCode: 0,
        answer: 'Two is there.',
        session: first.session,
        attempts: [{ state: 'needs-you' }, { state: 'done' }],
        grants: [{ id: first.grants[0].id, used: 1 }, { used: 1 }],
      });
      expect(second.messages).toHaveLength(4);
      expect(world.file('two')).toBe('');
    });

    test('Ctrl+C interrupts the turn, which is on the dashboard meanwhile', async () => {
      const world = stage.world();
      scenes['Think long.'] = [[FOREVER]];
      const running = start('Think long.', '--name', 'long', '--json');
      await world.untilModelHears('Think long.');
      await world.untilState('long', 'working');
      running.kill('SIGINT');

      const { stdout, exitCode } = await running;
      expect(exitCode).toBe(130);
      expect(JSON.parse(stdout)).toMatchObject({ state: 'interrupted', turns: [{ status: 'interrupted' }] });
      expect((await world.record('long')).session).toMatchObject({
        state: 'stopped',
        turn: null,
        activity: 'Run ended: You interrupted it.',
      });
    });
  });
}
