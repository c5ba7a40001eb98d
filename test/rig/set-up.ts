/** Runs before each file. The slow ones stay on the disk, as a sandbox has a /dev/shm of its own. */
import { expect } from 'vitest';
import { filesInMemory } from './files-in-memory.ts';
import { isSlow } from './tiers.ts';

process.env.TMPDIR = process.env.REEVE_USUAL_TMPDIR;
if (!isSlow(expect.getState().testPath)) process.env.TMPDIR = filesInMemory();
