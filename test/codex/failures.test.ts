import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { replaceCodex, useFakeCodex } from '../rig/fake-agent.ts';
import { SYSTEM_PATH } from '../rig/places.ts';
import { createWorld, FOREVER, gate } from '../rig/world.ts';

test.each([
  [401, /^The login is missing or was refused .* Run `codex login`/],
  [429, /^The model is rate-limited .* Wait a little/],
  [500, /^The model's server failed .* Send a message/],
])('a model that answers %i fails the turn in plain words, and holds the queue', async (status, expected) => {
  const { until, open } = gate();
  const failing = Array.from({ length: 10 }, () => [{ fail: status }]);
  const world = await createWorld({
    work: [[{ until }, { run: 'true' }], ...failing],
    later: [[{ say: 'Fine' }]],
  });
  await world.start('a', 'work');
  await world.run('send', 'a', 'later', '--follow-up');
  open();

  const waited = await world.reeve(['wait', 'a', '--json']);
  expect(waited.exitCode).toBe(1);
  expect(JSON.parse(waited.stdout)).toMatchObject({
    state: 'failed',
    failure: expect.stringMatching(expected),
  });
  expect(await world.deliveries('a')).toMatchObject({ later: 'held' });

  await world.run('resume', 'a');
  expect(await world.run('wait', 'a')).toMatchObject({ state: 'idle', failure: null });
});

test('a model that cannot be reached is shown as retrying, and can be interrupted', async () => {
  const world = await createWorld();
  await world.model.close();
  await world.start('a', 'work');
  await expect
    .poll(async () => (await world.record('a')).session.activity)
    .toMatch(/^Retrying: The model cannot be reached/);
  expect(await world.run('interrupt', 'a')).toMatchObject({ state: 'idle' });
});

test('an agent killed mid-turn fails that session alone, and nothing typed is lost', async () => {
  const world = await createWorld({ work: [[{ run: 'touch x', because: 'why' }]] });
  await world.start('idle', 'hello');
  await world.run('wait', 'idle');
  await world.start('a', 'work');
  await world.untilRequest('a');
  await world.run('send', 'a', 'a steer');
  await world.run('send', 'a', 'later', '--follow-up');
  await world.killAgents();

  await world.untilState('a', 'failed');
  expect(await world.run('ls')).toMatchObject([
    { state: 'idle' },
    { failure: expect.stringContaining('Codex ended unexpectedly') },
  ]);
  expect(await world.run('inbox')).toEqual([]);
  expect(await world.deliveries('a')).toEqual({ work: 'delivered', 'a steer': 'uncertain', later: 'held' });

  await world.run('resume', 'a');
  await world.untilModelHears('later');
  expect(world.heard()).toEqual(['work', 'later']);
  await world.run('send', 'idle', 'again');
  await world.run('wait', 'idle');
  expect(world.heard()).toEqual(['hello', 'again']);
});

test('a missing Codex is refused with the way to install it', async () => {
  const world = await createWorld();
  world.env.PATH = SYSTEM_PATH;
  const advice = 'Codex is not on the PATH. Install it with `npm install -g @openai/codex`.';
  expect(await world.reeve(['new', 'hello', '--agent', 'codex'])).toMatchObject({
    exitCode: 1,
    stderr: `reeve: ${advice}`,
  });
  expect((await world.reeve(['doctor'])).stdout).toContain(advice);
});

test('a Codex that is too old keeps the message for when it has been upgraded', async () => {
  const world = await createWorld();
  replaceCodex(world, 'echo codex-cli 0.99.0');
  const { exitCode, stderr } = await world.reeve(['new', 'hello', '--name', 'a']);
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(
    /^reeve: Codex 0.99.0 is too old: Reeve needs 0.143.0 or later\..* Your text is kept/,
  );

  useFakeCodex(world);
  await world.run('resume', 'a');
  await world.run('wait', 'a');
  expect(await world.deliveries('a')).toEqual({ hello: 'delivered' });
});

test('a Codex that is logged out says how to log in', async () => {
  const world = await createWorld();
  const config = join(world.env.CODEX_HOME, 'config.toml');
  const loggedIn = readFileSync(config, 'utf8');
  writeFileSync(config, loggedIn.replace(/env_key = .*/, 'requires_openai_auth = true'));
  expect((await world.reeve(['new', 'hello', '--name', 'a'])).stderr).toContain(
    'Codex is not logged in. Run `codex login`',
  );
  expect(await world.deliveries('a')).toEqual({ hello: 'held' });
  const { agents } = JSON.parse((await world.reeve(['doctor', '--json'])).stdout);
  expect(agents[0]).toMatchObject({ name: 'codex', status: 'logged-out', version: '0.177.3' });

  writeFileSync(config, loggedIn);
  await world.run('resume', 'a');
  await world.untilModelHears('hello');
});

test('an API key that was missing at first is taken from the client that goes on', async () => {
  const world = await createWorld();
  await world.reeve(['new', 'hello', '--name', 'a'], { env: { SCRIPTED_MODEL_KEY: undefined } });
  expect((await world.reeve(['wait', 'a'])).stdout).toContain('SCRIPTED_MODEL_KEY');
  await world.run('send', 'a', 'again');
  await world.run('wait', 'a');
  expect(world.heard()).toEqual(['hello', 'again']);
});

test("a fault in Codex's own config is quoted", async () => {
  const world = await createWorld();
  writeFileSync(join(world.env.CODEX_HOME, 'config.toml'), 'model = [');
  expect((await world.reeve(['new', 'hello'])).stderr).toMatch(
    /Codex cannot read its config \(.*config\.toml:1/,
  );
});

test('a Codex that dies as it starts is quoted', async () => {
  const world = await createWorld();
  replaceCodex(world, '[ "$1" = --version ] && echo 1.0.0 && exit; echo "no such library" >&2; exit 1');
  expect((await world.reeve(['new', 'hello'])).stderr).toContain('Codex did not start (no such library).');
});

test('a directory that has gone is named, and the message waits for it', async () => {
  const world = await createWorld({ hello: [[FOREVER]] });
  expect(await world.reeve(['new', 'hello', '--cwd', 'nowhere'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('/nowhere is not a directory'),
  });

  const work = join(world.root, 'tmp');
  await world.run('new', '--name', 'a', '--cwd', work);
  renameSync(work, `${work}-moved`);
  expect((await world.reeve(['send', 'a', 'hello'])).stderr).toContain(`The directory ${work} is gone.`);
  await world.run('stop', 'a');
  expect((await world.reeve(['resume', 'a'])).stderr).toContain(`The directory ${work} is gone.`);
  renameSync(`${work}-moved`, work);
  await world.run('resume', 'a');
  await world.untilModelHears('hello');
});
