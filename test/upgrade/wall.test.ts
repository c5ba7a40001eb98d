import { test } from 'vitest';
import { KEYS, openReeve } from '../rig/dashboard.ts';
import { createWorld, gate } from '../rig/world.ts';
import { buildRelease, describeRelease, FIRST_RELEASE } from './releases.ts';
import { runnerOf } from './rig.ts';

describeRelease(FIRST_RELEASE, 'with the supervisor of', () => {
  test('every tile of a wall goes on, although it sends one transcript at a time', async () => {
    const held = gate();
    const world = await createWorld({
      Work: [[{ say: 'Begun.' }, { until: held.until }, { say: 'Ended.' }]],
    });
    const old = runnerOf(world, (await buildRelease(FIRST_RELEASE)).launcher);
    for (const name of ['one', 'two']) await old('new', 'Work', '--name', name, '--agent', 'codex');
    const pane = openReeve(['watch', '--wall', 'one', 'two'], { cwd: world.project, env: world.env });
    await pane.waitFor(/Begun\. +│ Begun\./);
    held.open();
    await pane.waitFor(/Ended\. +│ Ended\./);

    pane.write(`\x1b[D${KEYS.enter}`);
    await pane.waitFor('one  ~/project');
    await old('send', 'one', 'One more thing');
    await pane.waitFor('› One more thing');
  });
});
