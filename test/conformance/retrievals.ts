import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { entriesOf, groupLines } from '../../src/dashboard/transcript/entries.ts';
import { FOLLOWING } from '../../src/dashboard/transcript/reading.ts';
import { plainText } from '../../src/terminal/styled.ts';
import { gate, type World } from '../rig/world.ts';
import type { Stage } from './stage.ts';

/** Offline it has none, so for this test its way out ends at the scripted model instead. */
function giveCopilotWebTools({ env, model }: World): void {
  Object.assign(env, { COPILOT_OFFLINE: 'false', HTTPS_PROXY: model.url, NO_PROXY: '127.0.0.1' });
  onTestFinished(() => void Object.assign(env, { COPILOT_OFFLINE: 'true' }));
}

export function retrievalScenarios({ agent, start, world }: Stage): void {
  test('reads, searches and fetches are told in the same plain words, and fold into one line', async () => {
    const server = createServer((_, response) => response.end('A page.'));
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void server.close());
    const page = `127.0.0.1:${(server.address() as AddressInfo).port}/guide`;
    mkdirSync(join(world().project, 'lib/cart'), { recursive: true });
    writeFileSync(join(world().project, 'lib/cart/a.ts'), 'const total = 1;\n');
    writeFileSync(join(world().project, 'lib/cart/b.ts'), 'const tax = 2;\n');
    if (agent === 'copilot') giveCopilotWebTools(world());
    const { until, open } = gate();
    const session = await start(
      [
        [{ read: 'lib/cart/a.ts' }],
        [{ read: 'lib/cart/b.ts' }],
        [{ search: 'total', in: 'lib/cart' }],
        [{ until }, { run: 'cat lib/cart/a.ts && find lib -name b.ts -delete' }],
        [{ fetch: `http://${page}` }],
        [{ say: 'Seen.' }],
      ],
      '--approvals',
      'granted',
    );
    await expect
      .poll(async () => (await session.record()).session.activity)
      .toBe('Searched "total" in lib/cart');
    open();
    await session.run('wait');

    const { stdout } = await world().reeve(['show', session.name]);
    expect(stdout.split('\n')).toEqual(
      expect.arrayContaining([
        'Read lib/cart/a.ts',
        'Read lib/cart/b.ts',
        'Searched "total" in lib/cart',
        '$ cat lib/cart/a.ts && find lib -name b.ts -delete',
      ]),
    );
    // Where the agent asks first, it is denied.
    expect(stdout).toMatch(new RegExp(`^Fetch(ed)? ${page}$`, 'm'));
    expect(stdout).not.toMatch(/[{}]/);

    const items = (await session.items()).map((item, seq) => ({ ...item, seq }));
    const groups = entriesOf(items, new Map(), FOLLOWING).entries.filter((entry) => entry.kind === 'group');
    expect(groups.flatMap((group) => groupLines(group, 40)).map(plainText)).toEqual([
      expect.stringMatching(/^✓ Read 2 files, searched once +▸$/),
    ]);
  });
}
