import { execa } from 'execa';
import { expect } from 'vitest';
import { REEVE } from '../rig/places.ts';
import { gate } from '../rig/world.ts';
import { createFleet, testWithSshd } from './rig.ts';

testWithSshd(
  'daemon restart --host waits, can be called off, and replaces only that supervisor',
  async () => {
    const held = gate();
    const { laptop, hosts } = await createFleet(['box'], { work: [[held, { say: 'Finished' }]] });
    const { box } = hosts;
    const pidOf = async (world) => (await world.run('daemon', 'status')).pid;
    const isRestarting = () => box.processes().some(({ command }) => command.includes('daemon restart'));
    await laptop.run('daemon', 'start');
    await box.start('far', 'work', '--agent', 'claude');
    await box.untilModelHears('work');
    const before = { laptop: await pidOf(laptop), box: await pidOf(box) };

    async function startWaiting() {
      const restart = execa(process.execPath, [REEVE, 'daemon', 'restart', '--host', 'box', '--json'], {
        env: laptop.env,
        extendEnv: false,
        reject: false,
        stdin: 'ignore',
        detached: true,
      });
      let said = '';
      restart.stderr.on('data', (text) => (said += text));
      await expect.poll(() => said).toContain('Waiting for far (at work).');
      return { restart };
    }

    // Ctrl+C reaches the whole group, with its ssh.
    process.kill(-(await startWaiting()).restart.pid, 'SIGINT');
    await expect.poll(isRestarting).toBe(false);
    expect(await pidOf(box)).toBe(before.box);

    const cutOff = await startWaiting();
    box.wire.cut();
    expect(await cutOff.restart).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('broken off'),
    });
    await expect.poll(isRestarting).toBe(false);

    const { restart } = await startWaiting();
    held.open();
    const { exitCode, stdout } = await restart;
    expect([exitCode, JSON.parse(stdout)]).toMatchObject([0, { pid: await pidOf(box), cut: [] }]);
    expect(await pidOf(box)).not.toBe(before.box);
    expect(await pidOf(laptop)).toBe(before.laptop);
    expect(await laptop.items('box:far')).toContainEqual(expect.objectContaining({ text: 'Finished' }));
  },
);

testWithSshd('it names a host that is away, and the other daemon commands take no --host', async () => {
  const { laptop, hosts } = await createFleet(['box']);
  hosts.box.wire.cut({ forGood: true });
  expect(await laptop.reeve(['daemon', 'restart', '--host', 'box'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Cannot reach box'),
  });
  expect(await laptop.reeve(['daemon', 'stop', '--host', 'box'])).toMatchObject({
    exitCode: 2,
    stderr: 'reeve: `reeve daemon stop` takes no --host. Run it on that machine.',
  });
});
