import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Stage } from './stage.ts';

const SCHEMA = { type: 'object', properties: { title: { type: 'string' } }, required: ['title'] };

const hasSchema = (body: string) => /"json_schema"|"name":"StructuredOutput","description"/.test(body);

export function controlScenarios({ agent, capabilities, scenes, start, testIf, world }: Stage): void {
  test('an edited command runs in place of the one asked for, or the edit is refused with the next step', async () => {
    const session = await start([[{ run: 'touch proposed', because: 'why' }]]);
    const { id } = await session.request();
    const { exitCode, stderr } = await world().reeve(['approve', id, '--command', 'touch amended']);
    if (!capabilities.editCommand) {
      expect([exitCode, stderr]).toEqual([2, expect.stringContaining('Deny it, and name your command')]);
      await world().run('deny', id);
    }
    await session.run('wait');
    expect([world().file('proposed'), world().file('amended')]).toEqual([
      null,
      capabilities.editCommand ? '' : null,
    ]);
    if (!capabilities.editCommand) return;
    expect(session.calls()[1].body).toContain('touch amended');
    expect((await session.items()).filter(({ kind }) => kind === 'command')).toMatchObject([
      { text: 'touch amended', status: 'done' },
    ]);
    expect(await world().run('ledger', '--session', session.name)).toMatchObject([
      { content: { command: 'touch proposed' }, reply: { command: 'touch amended' }, outcome: 'done' },
    ]);
  });

  test('the model is told its terms once, and again when they change', async () => {
    const session = await start([[{ say: 'OK' }]]);
    await session.run('wait');
    await session.run('send', 'Go on.');
    await session.run('wait');
    expect(session.input().match(/The terms of this session/g)).toHaveLength(1);
    expect(session.input()).toContain('You may edit files in your working directory');

    await session.run('set', '--access', 'read-only', '--approvals', 'granted');
    await session.run('send', 'And now?');
    await session.run('wait');
    expect(session.input()).toMatch(/Access is read-only[^"]*Nobody is there to ask/);
    expect(session.calls().at(-1).messages).toEqual([session.opening, 'Go on.', 'And now?']);
  });

  testIf('structuredOutput')(
    'a schema that the API refuses is only stated, and the message is there once',
    async () => {
      const schema = join(world().root, 'refused.json');
      writeFileSync(schema, JSON.stringify(SCHEMA));
      scenes[JSON.stringify(SCHEMA)] = Array(100).fill(({ body }) => [
        hasSchema(body)
          ? { fail: 400, message: 'Invalid schema: a quote is not allowed here.' }
          : { say: '{"title":"Shop"}' },
      ]);
      const { stdout, stderr } = await world().reeve([
        'run',
        'Name it.',
        '--agent',
        agent,
        '--schema',
        schema,
      ]);

      expect(stdout, stderr).toBe('{"title":"Shop"}');
      const calls = world().calls.filter(
        ({ purpose, messages }) => purpose === 'turn' && messages[0]?.startsWith('Name it.'),
      );
      expect(stderr).toMatch(/could not be held to the schema .*a quote is not allowed/);
      expect(stderr).not.toContain('no history');
      expect(calls.at(-1).body.match(/Name it\./g)).toHaveLength(1);
    },
  );
}
