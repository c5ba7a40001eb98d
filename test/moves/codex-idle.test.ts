import { expect, test } from 'vitest';
import { wake } from '../../src/supervisor/step/link.ts';
import { startPuppet } from '../rig/puppet.ts';

const QUARTER_HOUR = 15 * 60_000;

test('a thread in a watched server is let go when it has been idle, and never during a turn', async () => {
  const puppet = await startPuppet();
  const elsewhere = { how: 'server', where: 'the server mine', socket: '/mine.sock' } as const;
  puppet.store().records.save({ ...puppet.record().session, ownership: 'watched', elsewhere }, []);
  await puppet.crash({ type: 'opened', turn: 'running', openRequests: [], hasBackgroundWork: false });
  expect(puppet.record().session).toMatchObject({ link: 'closed', state: 'idle' });

  await puppet.call('session/resume');
  puppet.clock.advance(QUARTER_HOUR);
  await puppet.emit({ type: 'turn-ended', outcome: { status: 'completed' } });
  expect(puppet.received).toEqual([]);

  puppet.clock.advance(QUARTER_HOUR);
  await puppet.emit();
  expect(puppet.received).toEqual([['close']]);
  expect(puppet.record().session).toMatchObject({ link: 'closed', state: 'idle', elsewhere });
});

test('a watched thread that is archived is let go, and comes back when it is at work again', async () => {
  const puppet = await startPuppet();
  const elsewhere = { how: 'server', where: 'the server mine', socket: '/mine.sock' } as const;
  puppet.store().records.save({ ...puppet.record().session, ownership: 'watched', elsewhere }, []);
  await puppet.crash({ type: 'opened', turn: 'running', openRequests: [], hasBackgroundWork: false });
  await puppet.call('session/resume');
  await expect(puppet.call('session/archive', { archived: true })).rejects.toThrow('still at work');
  await puppet.emit({ type: 'turn-ended', outcome: { status: 'completed' } });
  await puppet.call('session/archive', { archived: true });
  await puppet.emit();
  expect(puppet.record().session).toMatchObject({ link: 'closed', archived: true, elsewhere });

  puppet.supervisor().runner(puppet.record().session.id).apply(wake);
  await puppet.emit();
  expect(puppet.record().session).toMatchObject({ state: 'working', archived: false });
});
