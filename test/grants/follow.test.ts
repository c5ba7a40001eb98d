import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readGrantFile } from '../../src/config/grant-file.ts';
import { digestOf } from '../../src/system/files.ts';
import { OPENED } from '../rig/agent-events.ts';
import { createWorld } from '../rig/world.ts';
import { startGranting } from './rig.ts';

const MAKE = { command: 'make', for: '1h', uses: 3 };
const LINT = { command: 'lint', always: true };
const PUSH = { command: 'git push', deny: true, always: true };
const DEPLOY = { command: 'deploy', always: true };

async function following() {
  const puppet = await startGranting();
  const path = join(puppet.cwd, 'grants.json');
  /** As an editor that saves by rename. */
  function save(...entries: object[]) {
    const grants = entries.map((entry) => ({ ...entry, dir: puppet.cwd }));
    writeFileSync(`${path}.new`, JSON.stringify({ grants }), { mode: 0o600 });
    renameSync(`${path}.new`, path);
  }
  function load(more = {}) {
    const version = { path, sha256: digestOf(path) };
    return puppet.handle('grant/load', { file: path, drafts: readGrantFile(path), version, ...more });
  }
  async function pass(milliseconds: number) {
    puppet.clock.advance(milliseconds);
    await puppet.emit();
  }
  save(MAKE, LINT, PUSH);
  await load({ follow: true });
  const warnings = () => puppet.items().filter(({ text }) => text.includes(`${path} was changed`));
  return { ...puppet, path, save, load, pass, warnings };
}

test('a changed file allows nothing from that moment, its denials stay, and loading it again refills nothing', async () => {
  const file = await following();
  expect(await file.run('make')).toBe('approve');
  file.save(MAKE, LINT, DEPLOY);
  expect(await file.run('make')).toBe('asked');
  expect(file.why()).toContain(`${file.path} changed. Read it, then run \`reeve grant load\``);
  expect([await file.run('lint'), await file.run('deploy'), await file.run('git push')]).toEqual([
    'asked',
    'asked',
    'deny',
  ]);

  await file.load();
  expect(file.record().requests).toEqual([]);
  expect(file.usesLeft()[0]).toBe(1);
  expect(await file.run('git push')).toBe('asked');
  rmSync(file.path);
  expect(await file.run('deploy')).toBe('asked');
});

test('the person is told once, with no request, and the old text brings nothing back', async () => {
  const file = await following();
  rmSync(file.path);
  await file.pass(10_000);
  expect([file.alerts, file.warnings().length]).toEqual([['needs-you'], 1]);
  file.save(MAKE, LINT, PUSH);
  expect(await file.run('lint')).toBe('asked');
});

test('an editor that moves the file away and saves the same text changes nothing', async () => {
  const file = await following();
  rmSync(file.path);
  await file.pass(1000);
  file.save(MAKE, LINT, PUSH);
  await file.pass(10_000);
  expect([await file.run('lint'), file.alerts]).toEqual(['approve', []]);
});

test('the next supervisor follows it too', async () => {
  const file = await following();
  file.save(LINT);
  await file.crash({ ...OPENED, turn: 'running' });
  await file.pass(2000);
  expect(file.warnings()).toHaveLength(1);
  expect([await file.run('lint'), await file.run('git push')]).toEqual(['asked', 'deny']);
});

test('a load that nobody sees takes in no change, and what was revoked meanwhile stays so', async () => {
  const file = await following();
  await file.load({ version: undefined });
  file.save(MAKE, LINT, DEPLOY);
  await expect(file.load({ version: undefined })).rejects.toThrow('was changed or deleted');
  expect(await file.run('lint')).toBe('asked');
  await file.handle('grant/revoke', { grant: file.overview().grants[1].id });
  await file.load({ follow: false });
  rmSync(file.path);
  expect([await file.run('lint'), await file.run('make')]).toEqual(['asked', 'approve']);
});

test('from the command line, the list says what happened and what to do', async () => {
  const world = await createWorld();
  const path = join(world.root, 'grants.json');
  const save = (...grants: object[]) =>
    writeFileSync(path, JSON.stringify({ grants: grants.map((each) => ({ ...each, dir: world.project })) }), {
      mode: 0o600,
    });
  save(LINT, PUSH);
  expect((await world.reeve(['grant', 'load', path, '--follow'])).stdout).toContain(
    'Once the file is changed',
  );
  save(LINT);
  const { stdout } = await world.reeve(['grant', 'ls']);
  expect(stdout).toMatch(/never run git push.*allows nothing now.*reeve grant load/s);
  expect(stdout).not.toContain('may run lint');
  expect((await world.reeve(['grant', 'load', path])).stdout).toMatch(
    /active.*may run lint.*It forbade agents to run git push/s,
  );
});
