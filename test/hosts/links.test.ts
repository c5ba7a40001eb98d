import { expect, onTestFinished } from 'vitest';
import { findTranscript } from '../../src/api/source.ts';
import { loadHosts } from '../../src/config/hosts.ts';
import { resolvePaths } from '../../src/config/paths.ts';
import { SshRoute } from '../../src/hosts/ssh-route.ts';
import { createFleet, testWithSshd } from './rig.ts';

const APPROVE = { type: 'approve' };
const SCENES = { Ask: [[{ run: 'echo ran >> runs', because: 'why' }]] };

async function ask(world, name: string) {
  await world.start(name, 'Ask', '--agent', 'codex');
  await world.untilRequest(name);
}

testWithSshd.each(['back', 'out'])(
  'a decision takes effect once when the link is cut on its way %s',
  async (direction) => {
    const {
      hosts: { box },
      attach,
    } = await createFleet(['box'], SCENES);
    await ask(box, 's');
    const { source, record } = await attach();
    const [{ id, digest }] = record('box:s').requests;

    box.wire.freeze(direction);
    const sent = box.wire.bytes;
    const deciding = source.call('request/decide', { request: id, digest, decision: APPROVE });
    if (direction === 'back') await box.untilState('s', 'idle');
    else await expect.poll(() => box.wire.bytes).toBeGreaterThan(sent);
    box.wire.cut();

    await expect(deciding).resolves.toEqual({});
    await expect.poll(() => record('box:s').session.state).toBe('idle');
    expect([box.file('runs'), (await box.run('ledger')).length]).toEqual(['ran\n', 1]);
  },
);

testWithSshd(
  'a frozen host goes stale while the others stay live, and no decision waits for it',
  async () => {
    const {
      hosts: { frozen, live },
      attach,
    } = await createFleet(['frozen', 'live'], SCENES);
    await ask(frozen, 's');
    const { source, record, reach } = await attach();
    const decide = (name) =>
      source.call('request/decide', { request: record(name).requests[0].id, decision: APPROVE });

    frozen.wire.freeze();
    const frozenAt = Date.now();
    await ask(live, 's');
    await expect.poll(() => record('live:s')?.requests.length).toBe(1);
    await decide('live:s');
    await expect.poll(() => live.file('runs')).toBe('ran\n');
    expect(await source.call('ledger/list', { limit: 5 })).toMatchObject([{ sessionName: 'live:s' }]);

    await expect.poll(() => reach('frozen').status).toBe('away');
    expect([reach('frozen').since <= frozenAt + 1000, reach('live').status]).toEqual([true, 'connected']);
    await expect(decide('frozen:s')).rejects.toThrow('Nothing was sent');

    frozen.wire.mend();
    await expect.poll(() => reach('frozen').status).toBe('connected');
    expect([record('frozen:s').requests.length, frozen.file('runs')]).toEqual([1, null]);

    // As one would arrive that had been stuck on the way.
    const late = {
      request: (await frozen.record('s')).requests[0].id,
      decision: APPROVE,
      notAfter: Date.now() - 1,
    };
    const connection = await frozen.connect();
    await expect(connection.call('request/decide', late).finally(() => connection.close())).rejects.toThrow(
      'too late',
    );
  },
);

testWithSshd('a message that is sent again after a broken link arrives once', async () => {
  const {
    hosts: { box },
    attach,
  } = await createFleet(['box']);
  await box.run('new', '--name', 's', '--agent', 'codex');
  const { source, record, reach } = await attach();
  const send = () =>
    source.call('message/send', { session: record('box:s').session.id, text: 'Once', mode: 'follow-up' });

  box.wire.freeze('back');
  const first = send();
  await box.untilModelHears('Once');
  box.wire.cut({ forGood: true });
  await expect(first).rejects.toThrow('may or may not have arrived');
  box.wire.mend();
  await expect.poll(() => reach('box').status).toBe('connected');
  await send();
  expect((await box.run('show', 's')).messages).toHaveLength(1);

  await box.run('daemon', 'stop');
  await expect.poll(() => reach('box').reason).toContain('was stopped');
});

testWithSshd('transcripts here and on a host are followed at once, also after the link was cut', async () => {
  const { laptop, hosts, attach } = await createFleet(['box']);
  const places = [
    [laptop, 'near'],
    [hosts.box, 'one'],
    [hosts.box, 'two'],
  ];
  for (const [world, name] of places) await world.start(name, `Hello ${name}`, '--agent', 'codex');
  const { source, record } = await attach();
  const ids = ['near', 'box:one', 'box:two'].map((name) => ({
    session: record(name).session.id,
    subagent: null,
  }));
  const said = () =>
    ids.map((id) => findTranscript(source.state, id)?.items.findLast(({ kind }) => kind === 'message')?.text);
  source.follow(ids);
  await expect.poll(said).toEqual(['Hello near', 'Hello one', 'Hello two']);
  for (const [world, name] of places) await world.run('send', name, `Again ${name}`);
  await expect.poll(said).toEqual(['Again near', 'Again one', 'Again two']);
  hosts.box.wire.cut();
  await hosts.box.run('send', 'one', 'Meanwhile');
  hosts.box.wire.mend();
  await expect.poll(said).toEqual(['Again near', 'Meanwhile', 'Again two']);
});

testWithSshd("a host's supervisor lets an agent read and not act, whatever its client checks", async () => {
  const { laptop } = await createFleet(['box']);
  const [host] = loadHosts(resolvePaths(laptop.env));
  const connection = await new SshRoute(host, { ...laptop.env, REEVE_AGENT: '1' }).dial(true);
  onTestFinished(() => connection.close());
  expect(await connection.call('draft/list', {})).toEqual({});
  const reply = new Promise((resolve) => {
    connection.channel.onMessage = (text) => JSON.parse(text).id === 'raw' && resolve(text);
  });
  connection.channel.send(JSON.stringify({ id: 'raw', method: 'away/seen' }));
  expect(await reply).toContain('REEVE_AGENT is set');
});
