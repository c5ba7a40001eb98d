import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { isAtRest } from '../../src/client/until.ts';
import { needOf } from '../../src/model/need.ts';
import { COMPLETED } from '../rig/agent-events.ts';
import { startShop } from '../work/rig.ts';

async function startLanding() {
  const rig = await startShop({ config: '[landing]\nsandbox = false\n' });
  const [log, gate] = [join(rig.home, 'checked'), join(rig.home, 'gate')];
  return {
    ...rig,
    /** A check that notes the files which it was run on, and passes once the gate is open. */
    gated: `echo *.txt >> '${log}'; until [ -e '${gate}' ]; do sleep 0.02; done`,
    openGate: () => writeFileSync(gate, ''),
    checked: () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []),
    recordOf: ({ id }) => rig.puppet.supervisor().runner(id).record,
    async withFile(name: string) {
      const own = await rig.add(name);
      own.write(`${name}.txt`, `${name}\n`);
      return own;
    },
  };
}

async function land(own, wishes = {}) {
  await own.call('land/start', { wishes });
  return own.call('land/wait');
}

test('work lands untested without a check, and its session is tidied away unless it is kept', async () => {
  const { shop, withFile, recordOf, puppet } = await startLanding();
  const [b, c] = [await withFile('b'), await withFile('c')];
  const { commit } = await land(b, { message: 'Add b' });
  expect([shop.git('log', '-1', '--format=%H %s'), existsSync(b.path)]).toEqual([`${commit} Add b`, false]);
  expect(b.session()).toMatchObject({
    archived: true,
    landed: { commit, target: 'main', checks: [] },
    activity: `Landed on main as ${commit.slice(0, 7)}, untested`,
  });

  await land(c, { squash: true, keep: true, message: 'Add c', checks: ['test -e b.txt'] });
  expect(shop.git('log', '--format=%s')).toBe('Add c\nAdd b\nWrite a.txt');
  expect([c.session().archived, c.read('c.txt'), needOf(recordOf(c))]).toEqual([undefined, 'c\n', null]);
  expect(puppet.alerts).toEqual(['finished', 'finished']);
  expect(await land(c, { squash: true })).toMatchObject({ outcome: 'nothing-to-land' });
});

test('a session that had failed before it landed gets a new worktree for its next message', async () => {
  const { withFile, puppet } = await startLanding();
  const own = await withFile('b');
  await land(own);
  puppet
    .supervisor()
    .runner(own.id)
    .apply((step) => step.update({ failure: 'Those settings are refused.' }));
  await own.call('message/send', { text: 'More', mode: 'follow-up' });
  await expect.poll(() => puppet.received.at(-1)).toEqual(['send', expect.stringContaining('More')]);
  expect(own.read('b.txt')).toBe('b\n');
});

test('a commit to the target during the checks has them run again, and the oldest goes first after a crash', async () => {
  const { shop, withFile, gated, openGate, checked, puppet, recordOf } = await startLanding();
  const [b, c, d] = [await withFile('b'), await withFile('c'), await withFile('d')];
  for (const own of [d, c, b]) await own.call('land/start', { wishes: { checks: [gated] } });
  await expect.poll(checked).toEqual(['a.txt d.txt']);
  expect([isAtRest(recordOf(b)), needOf(recordOf(b))]).toEqual([false, null]);
  await puppet.restartFrom({ PATH: process.env.PATH, HOME: join(shop.path, '..') });
  await expect.poll(() => checked().length).toBe(2);
  shop.commit('mine.txt', 'mine\n');
  openGate();
  for (const own of [b, c, d]) expect(await own.call('land/wait')).toMatchObject({ outcome: 'landed' });
  expect(checked().slice(2)).toEqual([
    'a.txt d.txt mine.txt',
    'a.txt c.txt d.txt mine.txt',
    'a.txt b.txt c.txt d.txt mine.txt',
  ]);
});

test('a conflict, a hook or a file of the person stops only that session, which then needs them', async () => {
  const { shop, add, withFile, recordOf } = await startLanding();
  const all = [await add('a'), await withFile('b'), await withFile('c'), await withFile('d')];
  all[0].write('a.txt', 'ours\n');
  shop.commit('a.txt', 'theirs\n');
  shop.write('.git/hooks/pre-commit', '#!/bin/sh\nif [ -e b.txt ]; then echo No b; exit 1; fi\n', 0o755);
  shop.write('c.txt', 'my own\n');
  expect(await Promise.all(all.map((own) => land(own)))).toMatchObject([
    { outcome: 'conflict', conflicts: ['a.txt'] },
    { outcome: 'refused', reason: expect.stringContaining('No b') },
    { outcome: 'refused', reason: expect.stringContaining('c.txt') },
    { outcome: 'landed' },
  ]);
  expect(all.map((own) => needOf(recordOf(own)))).toEqual(['failure', 'failure', 'failure', null]);
  expect(['a.txt', 'b.txt', 'c.txt'].map(shop.read)).toEqual(['theirs\n', null, 'my own\n']);
  await all[0].call('land/cancel');
  expect(needOf(recordOf(all[0]))).not.toBe('failure');
});

test('a change of the person that git overlooks or ignores is named before any check runs', async () => {
  const { shop, withFile, checked, gated, openGate } = await startLanding();
  const own = await withFile('b');
  own.write('a.txt', 'ours\n');
  openGate();
  const reason = async () => (await land(own, { checks: [gated] })).reason;
  shop.git('update-index', '--skip-worktree', 'a.txt');
  shop.write('a.txt', 'my own\n');
  expect(await reason()).toMatch(/has changes to a\.txt.*--no-skip-worktree/);
  shop.write('a.txt', 'one\ntwo\nthree\n');
  shop.write('.git/info/exclude', '*.log\n');
  own.write('b.log', 'ours\n');
  own.git('add', '--force', 'b.log');
  shop.write('b.log', 'my own\n');
  expect([await reason(), checked()]).toEqual([
    expect.stringContaining('b.log, which git does not track'),
    [],
  ]);
});

test("a landing waits while the person writes a commit's message, can be cancelled meanwhile, and goes on top", async () => {
  const { shop, withFile, gated, openGate, checked, home } = await startLanding();
  const own = await withFile('b');
  shop.write('a.txt', 'mine\n');
  const env = { PATH: process.env.PATH, HOME: home, GIT_EDITOR: `${gated}; echo Mine >` };
  const committing = execa('git', ['commit', '--all'], { cwd: shop.path, env, extendEnv: false });
  onTestFinished(() => void committing.kill());
  await expect.poll(checked).toHaveLength(1);
  const untilWaiting = () => expect.poll(() => own.session().activity).toContain('Waiting for another git');
  await own.call('land/start', { wishes: {} });
  await untilWaiting();
  await own.call('land/cancel');
  await own.call('land/start', { wishes: { squash: true, message: 'Add b' } });
  await untilWaiting();
  openGate();
  await committing;
  expect(await own.call('land/wait')).toMatchObject({ outcome: 'landed' });
  expect([shop.git('log', '--format=%s'), shop.git('status', '--short')]).toEqual([
    'Add b\nMine\nWrite a.txt',
    '',
  ]);
});

test('where commits are signed, so is all that lands, and nothing lands while signing fails', async () => {
  const { shop, withFile, home } = await startLanding();
  const own = await withFile('b');
  shop.commit('mine.txt', 'mine\n');
  const signer = `cat > /dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo signed`;
  shop.write('../sign', `#!/bin/sh\n${signer}\n`, 0o755);
  shop.git('config', 'commit.gpgSign', 'true');
  shop.git('config', 'gpg.program', 'false');
  const before = shop.state();
  expect([(await land(own)).reason, shop.state()]).toEqual([expect.stringContaining('sign'), before]);
  shop.git('config', 'gpg.program', join(home, 'sign'));
  await land(own);
  for (const commit of ['main', 'main^2'])
    expect(shop.git('cat-file', 'commit', commit)).toContain('gpgsig signed');
});

test('a conflict is handed back three times, and then left to the person', async () => {
  const { shop, add, puppet } = await startLanding();
  const own = await add('a');
  own.write('a.txt', 'ours\n');
  shop.commit('a.txt', 'theirs\n');
  const before = shop.state();
  const result = land(own, { handBack: true });
  const sent = () => puppet.received.filter(([method]) => method === 'send');
  for (const count of [1, 2, 3]) {
    await expect.poll(() => sent().length).toBe(count);
    expect([sent().at(-1)[1], own.read('a.txt')]).toEqual([
      expect.stringContaining('```\na.txt\n```'),
      expect.stringContaining('<<<<<<<'),
    ]);
    await answer(puppet, own);
  }
  expect(await result).toMatchObject({ outcome: 'conflict', reason: expect.stringContaining('3 times') });
  expect(shop.state()).toEqual(before);
});

async function answer(puppet, { id }, outcome = COMPLETED) {
  const [message] = puppet.supervisor().runner(id).record.outbox;
  await puppet.emitOn(id, { type: 'delivered', message: message.id }, outcome);
}

test('a message puts a landing off until its turn is done, and others go ahead meanwhile', async () => {
  const { shop, withFile, gated, openGate, checked, puppet } = await startLanding();
  const [b, c] = [await withFile('b'), await withFile('c')];
  const result = land(b, { checks: [gated] });
  await expect.poll(checked).toHaveLength(1);
  await b.call('message/send', { text: 'One more thing', mode: 'follow-up' });
  expect([(await land(c)).outcome, shop.read('b.txt')]).toEqual(['landed', null]);
  b.write('b.txt', 'more\n');
  openGate();
  await answer(puppet, b);
  expect([(await result).outcome, shop.read('b.txt')]).toEqual(['landed', 'more\n']);
});

test('work that fails does not land, and a cancel, an interrupt, a stop or a removal calls a landing off', async () => {
  const { shop, withFile, gated, checked, puppet } = await startLanding();
  const own = await withFile('b');
  const before = shop.state();
  await own.call('message/send', { text: 'Go', mode: 'follow-up' });
  await own.call('land/start', { wishes: {} });
  await expect(own.call('land/start', { wishes: {} })).rejects.toThrow('being landed already');
  await answer(puppet, own, { type: 'turn-ended', outcome: { status: 'failed', reason: 'No credit.' } });
  expect(await own.call('land/wait')).toMatchObject({
    outcome: 'refused',
    reason: expect.stringContaining('failed'),
  });

  for (const [index, method] of [
    'land/cancel',
    'session/interrupt',
    'session/stop',
    'session/remove',
  ].entries()) {
    const result = land(own, { checks: [gated] });
    await expect.poll(checked).toHaveLength(index + 1);
    await own.call(method);
    expect(await result).toMatchObject({ outcome: 'cancelled' });
  }
  expect([shop.state(), own.read('b.txt')]).toEqual([before, 'b\n']);
});

test('a goal that is not verified needs the say-so, and its checks still run', async () => {
  const { withFile, add, puppet } = await startLanding();
  const own = await withFile('b');
  await own.call('goal/set', {
    draft: { objective: 'Write b', criteria: [{ type: 'check', text: 'test -e b.txt' }] },
  });
  await expect.poll(() => own.session().turn).not.toBeNull();
  await own.call('goal/pause');
  await answer(puppet, own);
  expect(await land(own)).toMatchObject({
    outcome: 'unverified',
    reason: expect.stringContaining('--unverified'),
  });
  await land(own, { unverified: true });
  expect(own.session().landed.checks).toEqual(['test -e b.txt']);
  await expect(land(await add('plain', { worktree: false }))).rejects.toThrow('has no worktree');
});

test('a shutdown does not wait for a check, and a session that had failed can be handed its work back', async () => {
  const { withFile, gated, openGate, checked, puppet } = await startLanding();
  const own = await withFile('b');
  await own.call('message/send', { text: 'Go', mode: 'follow-up' });
  await answer(puppet, own, { type: 'turn-ended', outcome: { status: 'failed', reason: 'No credit.' } });
  await own.call('land/start', { wishes: { checks: [`${gated}; test -e c.txt`], handBack: true } });
  await expect.poll(checked).toHaveLength(1);
  // The clock stands still, so a wait would never end.
  await puppet.shutDown('stop');
  openGate();
  await expect
    .poll(() => puppet.received.at(-1))
    .toEqual(['send', expect.stringContaining('could not land')]);
  expect(own.session().landing).toMatchObject({ phase: 'handed-back', handBacks: 1 });
});
