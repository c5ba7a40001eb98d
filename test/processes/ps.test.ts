import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { readAssignments } from '../../src/system/ps.ts';

function startWith(env: Record<string, string>, ...args: string[]): number {
  const child = execa('/bin/sh', ['-c', 'read line', ...args], { env, extendEnv: false, reject: false });
  onTestFinished(() => void child.kill());
  return child.pid;
}

test('variables are told from arguments, and keep their spaces and accents', async () => {
  const pid = startWith({ FILES: '/home/josé/my  files', LAST: '1' }, 'NAMED=only');
  await expect
    .poll(() => readAssignments(['-p', String(pid)]).get(pid))
    .toBe(' FILES=/home/josé/my  files LAST=1');
});

test('megabytes of variables on the machine hide no process', async () => {
  const pids = Array.from({ length: 25 }, () => startWith({ LONG: 'x'.repeat(60_000), LAST: '1' }));
  const endings = () => {
    const all = readAssignments(['-A']);
    return pids.map((pid) => all.get(pid)?.slice(-7));
  };
  await expect.poll(endings).toEqual(pids.map(() => ' LAST=1'));
});
