import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { hold, sweepUntilGone } from '../../src/sandbox/hold.ts';
import { placeholdersOf } from '../../src/sandbox/placeholders.ts';
import { systemClock } from '../../src/system/clock.ts';
import { temporaryDirectory } from '../rig/clean-up.ts';

test.runIf(process.platform === 'linux')(
  "placeholders go although Claude Code's own went only after ours were let go",
  async () => {
    const folder = temporaryDirectory(onTestFinished);
    const readOnly = ['.codex', 'opencode.json'].map((name) => join(folder, name));
    const placeholders = placeholdersOf({ readOnly, standIns: [] });
    const release = hold(placeholders);
    writeFileSync(join(folder, '.ripgreprc'), '');
    release();
    onTestFinished(sweepUntilGone(placeholders, systemClock));
    expect(readdirSync(folder).sort()).toEqual(['.codex', '.ripgreprc', 'opencode.json']);

    rmSync(join(folder, '.ripgreprc'));
    await expect.poll(() => readdirSync(folder)).toEqual([]);
  },
);
