import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Queues } from '../../src/system/queues.ts';

function workshop() {
  const ends = new Map<string, () => void>();
  const work = (name: string) => () => new Promise<void>((resolve) => ends.set(name, resolve));
  async function finish(name?: string): Promise<string[]> {
    if (name) ends.get(name)?.();
    if (name) ends.delete(name);
    await setImmediate();
    return [...ends.keys()];
  }
  return { queues: new Queues(), work, finish };
}

test('readers share a key, a writer has it alone, and nobody is overtaken', async () => {
  const { queues, work, finish } = workshop();
  void queues.share('store', work('first reader'));
  void queues.share('store', work('second reader'));
  void queues.run('store', work('writer'));
  void queues.share('store', work('late reader'));
  expect(await finish()).toEqual(['first reader', 'second reader']);
  expect(await finish('second reader')).toEqual(['first reader']);
  expect(await finish('first reader')).toEqual(['writer']);
  expect(await finish('writer')).toEqual(['late reader']);
  await finish('late reader');
  expect(queues.isBusy('store')).toBe(false);
});

test('work goes on after a failure, and a shutdown waits for all but what can be repeated', async () => {
  const { queues, work, finish } = workshop();
  const failed = queues.run('repository', () => Promise.reject(new Error('locked')));
  void queues.run('repository', work('commit'));
  void queues.runRepeatable('trial', work('checks'));
  let isDone = false;
  void queues.allDone().then(() => {
    isDone = true;
  });
  await expect(failed).rejects.toThrow('locked');
  expect(await finish()).toContain('commit');
  expect(isDone).toBe(false);
  expect(await finish('commit')).toEqual(['checks']);
  expect(isDone).toBe(true);
});
