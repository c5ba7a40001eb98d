import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ACCESS_WORDS, APPROVALS_WORDS } from '../../src/model/mode-wording.ts';
import { KEYS, openDashboard } from '../rig/dashboard.ts';
import { createWorld } from '../rig/world.ts';

const CTRL_T = '\x14';
const RIGHT = '\x1b[C';

function rewrite(file: string, change: (text: string) => string): void {
  writeFileSync(file, change(readFileSync(file, 'utf8')));
}

test("the form shows what each agent then reports, from the person's own config, and passes none of it", async () => {
  const world = await createWorld();
  const { CODEX_HOME, CLAUDE_CONFIG_DIR } = world.env;
  const own = 'model_reasoning_effort = "high"\nsandbox_mode = "read-only"\napproval_policy = "never"\n';
  rewrite(join(CODEX_HOME, 'config.toml'), (text) => own + text);
  writeFileSync(
    join(CLAUDE_CONFIG_DIR, 'settings.json'),
    JSON.stringify({ permissions: { defaultMode: 'dontAsk' } }),
  );
  rewrite(join(world.root, '.config/opencode/opencode.json'), (text) =>
    JSON.stringify({ ...JSON.parse(text), agent: { build: { model: 'scripted/m2' } } }),
  );
  await world.start('first', 'hello');
  const dashboard = await openDashboard(world);

  for (const agent of ['codex', 'claude', 'opencode']) {
    dashboard.write(`a${agent}-one`);
    await dashboard.waitFor(/agent +\w+ {2}(or |as last time)/);
    // The form opens on the agent of last time.
    if (agent !== 'codex') dashboard.write(`${KEYS.tab}${KEYS.tab}${RIGHT}`);
    await dashboard.waitFor(new RegExp(`agent +${agent}.*\n.*\n.*\n +access +\\w`));
    const shown = dashboard.screen();
    dashboard.write(KEYS.enter);
    await dashboard.waitUntilGone(/New session|Starting the session/);
    await world.untilState(`${agent}-one`, 'idle');

    const { mode, settings } = (await world.record(`${agent}-one`)).session;
    const { sandbox, ...passed } = settings;
    expect(passed).toEqual({});
    expect(shown).toContain(`model      ${mode?.model}`);
    expect(shown).toContain(`effort     ${mode?.effort ?? 'the model picks'}`);
    expect(shown).toContain(`access     ${mode && ACCESS_WORDS[mode.access]}`);
    expect(shown).toContain(`approvals  ${mode && APPROVALS_WORDS[mode.approvals]}`);
  }
});

test('after a restart, four keys start a session in the third most recent repository, as last time there', async () => {
  const world = await createWorld();
  await world.run('daemon', 'start');
  for (const name of ['docs', 'gone', 'blog', 'api']) {
    const cwd = join(world.root, name);
    mkdirSync(cwd);
    writeFileSync(join(cwd, `${name}-notes.md`), '');
    const settings = name === 'docs' ? ({ access: 'read-only' } as const) : {};
    const { id } = await world.call('session/create', {
      cwd,
      name,
      agent: 'codex',
      settings,
      remembers: true,
    });
    await world.untilState(name, 'idle');
    if (name !== 'api') await world.call('session/remove', { session: id });
  }
  rmSync(join(world.root, 'gone'), { recursive: true });
  await world.run('daemon', 'restart');
  const dashboard = await openDashboard(world);

  dashboard.write('a');
  await dashboard.waitFor('~/api/  Ctrl+T 2 blog · 3 docs · 4 project');
  dashboard.write(`${CTRL_T}3summarize @d`);
  await dashboard.waitFor(/read-only {2}as last time.*docs-notes\.md/s);
  dashboard.write(`ocs-notes.md ${KEYS.enter}`);
  await world.untilModelHears('summarize @docs-notes.md');
  const { records } = await world.call('overview/read', {});
  expect(records.map(({ session }) => session)).toContainEqual(
    expect.objectContaining({
      cwd: join(world.root, 'docs'),
      mode: expect.objectContaining({ access: 'read-only' }),
    }),
  );
});
