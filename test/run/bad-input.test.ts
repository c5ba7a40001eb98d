import { chmodSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { taskFrom } from '../../src/cli/commands/run/task.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { createWorld } from '../rig/world.ts';

const TURN = '[[turns]]\nprompt = "Go"\n';

function write(name: string, content: string | Buffer): string {
  const path = join(temporaryDirectory(), name);
  writeFileSync(path, content, { mode: 0o600 });
  return path;
}

const refusal = (message: string) => ({ code: 'usage', message: expect.stringContaining(message) });

test.each([
  ['', 'turns: there is nothing to do'],
  [`timout = "1m"\n${TURN}`, ':1: timout: there is no such key. Did you mean "timeout"?'],
  [`timeout = 30\n${TURN}`, ':1: timeout: "30" is not a duration'],
  [`${TURN}[[turns]]\nmode = "plan"`, ':3: turns[2].prompt: this is missing'],
  [`${TURN}mode = "think"`, ':3: turns[1].mode:'],
  [`${TURN}[goal]\nobjective = "x"\nbudget_usd = "lots"`, ':5: goal.budget_usd: "lots" is not a number'],
  [`${TURN}[[grants]]\nuses = 1`, ':3: grants[1]: a grant covers one thing'],
  ['[[turns]]\nprompt = "Go', ':2: '],
])('the task file %j is refused with its field and the reason', async (toml, fault) => {
  await expect(taskFrom([], { task: write('task.toml', toml) })).rejects.toMatchObject(refusal(fault));
});

test.each([
  ['{"type": "object",\n}', 'not valid JSON'],
  ['[]', 'a schema is a JSON object'],
  [
    '{"properties": {"a": {"type": "text"}}}',
    '/properties/a/type must be equal to one of the allowed values',
  ],
  ['{"$ref": "#/$defs/gone"}', '$ref: #/$defs/gone is not in this file'],
  ['{"$ref": "other.json"}', 'other.json is not in this file'],
  ['{"type": "string", "pattern": "("}', 'Invalid regular expression'],
  ['{"$schema": "http://json-schema.org/draft-04/schema#"}', '$schema: Reeve reads drafts 7'],
])('the schema %j is refused with the reason', async (json, fault) => {
  await expect(taskFrom(['Go'], { schema: write('schema.json', json) })).rejects.toMatchObject(
    refusal(fault),
  );
});

test('only a task file with grants must be private', async () => {
  const plain = write('task.toml', TURN);
  const granting = write('task.toml', `${TURN}[[grants]]\ncommand = "make"\nuses = 1`);
  symlinkSync(granting, `${granting}.link`);
  await expect(taskFrom([], { task: `${granting}.link` })).rejects.toMatchObject(
    refusal('not a regular file'),
  );
  for (const path of [plain, granting]) chmodSync(path, 0o644);

  await expect(taskFrom([], { task: granting })).rejects.toMatchObject(refusal('chmod 600'));
  expect(await taskFrom([], { task: plain })).toMatchObject({ turns: [{ prompt: 'Go', plan: false }] });
});

test('a file as Windows saves it is read, its paths are its own, and a flag goes before it', async () => {
  const toml = `\ufeffcwd = "app"\nmodel = "small"\neffort = "low"\ntimeout = "5m"\n[[turns]]\nprompt = """a\nb"""`;
  const task = write('task.toml', Buffer.from(toml.replaceAll('\n', '\r\n'), 'utf16le'));

  expect(await taskFrom([], { task, model: 'large' })).toMatchObject({
    cwd: join(task, '..', 'app'),
    settings: { model: 'large', effort: 'low' },
    turns: [{ prompt: 'a\nb' }],
    limitMs: 300_000,
  });
});

test('wrong usage is exit code 2, and starts no session', async () => {
  const world = await createWorld();
  for (const args of [
    [],
    ['Go', '--task', write('task.toml', TURN)],
    ['Go', '--schema', 'missing.json'],
    ['Go', '--timeout', '0s'],
    ['Go', '--cwd', 'missing'],
    ['Go', '--id', 'two words'],
    ['--task', write('task.toml', `${TURN}[[grants]]\ncommand = "make"`)],
  ]) {
    expect(await world.reeve(['run', ...args]), args.join(' ')).toMatchObject({ exitCode: 2, stdout: '' });
  }
  expect(await world.run('ls')).toEqual([]);
});

test("a schema's fault has its line, and a misspelt keyword gets a warning", async () => {
  const world = await createWorld({ '"cm"}': [[{ say: '1' }]] });
  async function runWith(schema: object) {
    writeFileSync(join(world.project, 'n.json'), JSON.stringify(schema, null, 2));
    return world.reeve(['run', 'count', '--schema', 'n.json']);
  }
  const invalid = await runWith({ type: 'number', maximum: '1000' });
  expect(invalid.stderr).toContain('n.json:3: this is not a valid schema: /maximum must be number.');
  expect(invalid.exitCode).toBe(2);

  const misspelt = await runWith({ type: 'number', maximun: 9, format: 'our-own', 'x-unit': 'cm' });
  expect(misspelt.stderr).toContain(
    'n.json:3: "maximun" is no keyword, and is ignored. Did you mean "maximum"?',
  );
  expect(misspelt.stderr).not.toContain('"x-unit" is no keyword');
  expect([misspelt.exitCode, misspelt.stdout]).toEqual([0, '1']);
});
