import { tmpdir } from 'node:os';
import { readText } from '../../src/system/files.ts';

/** In memory, where that lets a test run a script that it has written, so that no store waits for a disk. */
export function filesInMemory(): string {
  const mount = readText('/proc/mounts')
    ?.match(/(?<= \/dev\/shm tmpfs )\S+/g)
    ?.at(-1);
  return mount?.startsWith('rw') && !mount.includes('noexec') ? '/dev/shm' : tmpdir();
}
