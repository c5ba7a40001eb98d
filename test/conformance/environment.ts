import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT_VARIABLES } from '../rig/lived-in/furniture.ts';
import { startSshAgent, testWithSshAgent } from '../rig/ssh-agent.ts';
import type { Stage } from './stage.ts';

export function environmentScenarios(stage: Stage): void {
  const { agent, capabilities, scenes, start, testIf, testOfSupervisor, world } = stage;

  /** Starts a session with full access from a shell of its own. */
  async function startFrom(env: NodeJS.ProcessEnv, name: string, ...args: string[]) {
    const flags = ['--name', name, '--agent', agent, '--access', 'full', '--json'];
    const { stdout, stderr, exitCode } = await world().reeve(['new', ...args, ...flags], { env });
    expect(exitCode, stderr).toBe(0);
    await world().run('wait', name);
    return JSON.parse(stdout).id;
  }
  const inRoot = (name: string) => readFileSync(join(world().root, name), 'utf8').trimEnd();

  test("two projects have their own variables, which no other client's message changes and no file holds", async () => {
    const blog = join(world().root, 'blog');
    mkdirSync(blog);
    const ofBlog = { DATABASE_URL: 'hunter2-of-blog', AWS_PROFILE: undefined };
    scenes['Echo them.'] = [[{ run: 'echo "$DATABASE_URL,$AWS_PROFILE,$REEVE_SESSION" >> "$HOME/echoed"' }]];
    const shopId = await startFrom({}, 'shop', 'Echo them.');
    const blogId = await startFrom(ofBlog, 'blog', 'Echo them.', '--cwd', blog);
    await world().run('stop', 'blog');
    await world().run('send', 'blog', 'Again. Echo them.');
    await world().run('wait', 'blog');
    expect(inRoot('echoed').split('\n')).toEqual([
      `${PROJECT_VARIABLES.DATABASE_URL},live,${shopId}`,
      `hunter2-of-blog,,${blogId}`,
      `hunter2-of-blog,,${blogId}`,
    ]);

    const holders = readdirSync(world().root, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && entry.name !== 'echoed')
      .map(({ parentPath, name }) => join(parentPath, name))
      .filter((path) => readIfThere(path).includes('hunter2-of-'));
    expect(holders).toEqual([]);
    for (const name of ['shop', 'blog']) await world().run('rm', name);
  });

  testWithSshAgent(
    "after its login has ended, a session's commands reach the SSH agent of the next",
    async () => {
      const first = await startSshAgent('first-login');
      scenes['List the keys.'] = [[{ run: 'ssh-add -l >> "$HOME/keys"' }]];
      await startFrom({ SSH_AUTH_SOCK: first.socket }, 'pusher', 'List the keys.');
      await first.end();
      const env = { SSH_AUTH_SOCK: (await startSshAgent('second-login')).socket };
      await world().reeve(['send', 'pusher', 'Again. List the keys.'], { env });
      await world().run('wait', 'pusher');
      expect(inRoot('keys')).toMatch(/first-login.*\n.*second-login/);
      await world().run('rm', 'pusher');
    },
  );

  testIf('survivesCrash')(
    'ten sessions of one project share one server, from whichever pane, login or worktree',
    async () => {
      const names = Array.from({ length: 10 }, (_, index) => `one-of-ten-${index}`);
      scenes['Sign.'] = [[{ run: 'echo "$REEVE_SESSION $SSH_TTY $REEVE_PORT." >> "$HOME/signed"' }]];
      const signatures = [];
      for (const [index, name] of names.entries()) {
        const pane = {
          TMUX_PANE: `%${index}`,
          SHLVL: String(index),
          REEVE_PORT: '1',
          SSH_TTY: index % 2 ? undefined : `/dev/pts/${index}`,
        };
        const id = await startFrom(pane, name, 'Sign.', ...(index < 8 ? [] : ['--worktree']));
        const { worktree } = (await world().record(name)).session;
        signatures.push(`${id} ${pane.SSH_TTY ?? ''} ${worktree?.port ?? ''}.`);
      }
      expect(inRoot('signed')).toBe(signatures.join('\n').trimEnd());
      const addresses = world()
        .processes()
        .flatMap(({ command }) => /app-server --listen \S+|serve .*--port=\d+/.exec(command) ?? []);
      expect([...new Set(addresses)]).toHaveLength(1);
      await Promise.all(names.map((name) => world().run('rm', name)));
    },
  );

  testOfSupervisor(
    "a goal's checks have the variables of the shell that set it, whoever looks on",
    async () => {
      const session = await start([[{ say: 'Ready.' }]], '--access', 'full');
      await session.run('wait');
      scenes['GOAL: continue'] = [[{ say: 'GOAL: done' }]];
      const check =
        'echo "$MY_DB,$AWS_PROFILE" >> "$HOME/checked"; until test -e "$HOME/seen"; do sleep 0.05; done; false';
      const goal = ['goal', 'set', session.name, 'Finish', '--check', check, '--budget-turns', '2'];
      const { stdout } = await world().reeve(goal, { env: { MY_DB: 'staging' } });
      expect(stdout).toContain('from this shell: MY_DB.');
      await expect.poll(() => inRoot('checked')).toBe('staging,live');
      await world().call('session/mark-read', { session: session.id });
      writeFileSync(join(world().root, 'seen'), '');
      await world().reeve(['wait', session.name]);
      expect(inRoot('checked')).toBe('staging,live\nstaging,live');
    },
  );

  test('after a crash, what was lost is named, and is not taken from whoever starts the next supervisor', async () => {
    scenes['Echo it.'] = [[{ run: 'echo "$ONLY_MINE" >> "$HOME/after-crash"' }]];
    await startFrom({ ONLY_MINE: 'mine' }, 'crashed', 'Echo it.');
    await world().killSupervisor();
    const { stderr } = await world().reeve(['send', 'crashed', 'Two. Echo it.'], {
      env: { ONLY_MINE: 'theirs' },
    });
    expect(stderr).toContain('lacks them: ONLY_MINE.');
    expect(await world().run('wait', 'crashed')).toMatchObject({ lostVariables: ['ONLY_MINE'] });
    await world().reeve(['send', 'crashed', 'Three. Echo it.'], { env: { ONLY_MINE: 'mine' } });
    expect(await world().run('wait', 'crashed')).toMatchObject({ lostVariables: [] });
    expect(inRoot('after-crash')).toBe(`mine\n${capabilities.survivesCrash ? 'mine' : ''}\nmine`);
    await world().run('rm', 'crashed');
  });
}

/** An agent may remove a file of its own at any moment. */
function readIfThere(path: string): string {
  try {
    return readFileSync(path, 'latin1');
  } catch {
    return '';
  }
}
