import { randomUUID } from 'node:crypto';
import { copyFileSync, mkdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { listStored } from '../../src/agents/claude/formats/stored-list.ts';
import { findDriver } from '../../src/agents/opencode/drivers.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';
import { createWorld } from '../rig/world.ts';

test("of thousands of Claude Code's conversations the newest are listed, without those of sub-agents", async () => {
  const home = temporaryDirectory();
  const project = join(home, 'projects', '-shop');
  mkdirSync(project, { recursive: true });
  for (let age = 0; age < 3000; age += 1) {
    const message = { content: `task ${age}` };
    const entry = { type: 'user', uuid: 'u', cwd: '/shop', isSidechain: age === 1, message };
    const title = age === 2 ? '{"type":"custom-title","customTitle":"Named"}\n' : '';
    const file = join(project, `${randomUUID()}.jsonl`);
    writeFileSync(file, `broken\n${JSON.stringify(entry)}\n${title}`);
    utimesSync(file, 10_000 - age, 10_000 - age);
  }
  const titles = (await listStored({ CLAUDE_CONFIG_DIR: home }, 500)).map(({ title }) => title);
  expect(titles).toHaveLength(500);
  expect(titles.slice(0, 3)).toEqual(['task 0', 'Named', 'task 3']);
});

test('an OpenCode that names a conversation has it for certain, and one in its directory probably', async () => {
  const cwd = temporaryDirectory();
  const program = join(cwd, 'opencode');
  copyFileSync('/bin/sh', program);
  const driver = () => findDriver({ agentSessionId: 'ses_mine', cwd, environment: {} });
  async function start(...args: string[]) {
    // By way of a shell that ends, as a child of this process would count as Reeve's own.
    const script = `"$0" -c 'while [ -e "$0" ]; do sleep 0.1; done' "$0" "$@" &`;
    await execa('sh', ['-c', script, program, ...args], { cwd, stdio: 'ignore', env: { REEVE_AGENT: '' } });
  }
  await start('--session', 'ses_mine', '--fork');
  await expect.poll(driver).toMatchObject({ isCertain: false });
  await start('--session', 'ses_mine');
  await expect.poll(driver).toMatchObject({ isCertain: true });
});

test("importing from OpenCode runs none of the directory's plugins", { timeout: 120_000 }, async () => {
  const world = await createWorld();
  await world.start('a', 'hello', '--agent', 'opencode');
  await world.run('wait', 'a');
  const { agentSessionId } = (await world.record('a')).session;
  await world.run('rm', 'a');
  const plugins = join(world.project, '.opencode', 'plugin');
  mkdirSync(plugins, { recursive: true });
  const mark = JSON.stringify(join(world.project, 'ran'));
  writeFileSync(join(plugins, 'mark.js'), `(await import('node:fs')).writeFileSync(${mark}, 'yes');`);
  await world.run('import', String(agentSessionId), '--agent', 'opencode', '--name', 'b');
  expect(await world.items('b')).toMatchObject([{ text: 'hello' }, { text: 'OK' }]);
  expect((await world.reeve(['fork', 'b'])).stderr).toContain('which you have not trusted');
  expect(world.file('ran')).toBeNull();
});

test('a conversation whose folder is gone is imported with the cure, and goes on in another', async () => {
  const world = await createWorld();
  const gone = temporaryDirectory();
  await world.start('a', 'hello', '--agent', 'claude', '--cwd', gone);
  await world.run('wait', 'a');
  const { agentSessionId } = (await world.record('a')).session;
  await world.run('rm', 'a');
  rmSync(gone, { recursive: true });
  const imported = await world.reeve(['import', String(agentSessionId), '--agent', 'claude', '--name', 'b']);
  expect(imported).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('`reeve set b --cwd DIR`') });
  await world.run('set', 'b', '--cwd', world.project);
  await world.run('send', 'b', 'once more');
  await world.run('wait', 'b');
  expect(world.calls.findLast(({ body }) => body.includes('once more'))?.body).toMatch(/hello.*once more/s);
});
