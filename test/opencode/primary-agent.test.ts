import { expect, test } from 'vitest';
import { write } from '../rig/lived-in/furniture.ts';
import { createWorld } from '../rig/world.ts';

test("a profile names which of OpenCode's agents leads, and one that it lacks is refused", async () => {
  const world = await createWorld();
  write(world.env.XDG_CONFIG_HOME ?? `${world.root}/.config`, {
    'opencode/agent/poet.md': '---\nmode: primary\n---\nAlways rhyme.\n',
  });
  const profile = (name: string) => `[profiles.${name}]\nagent = "opencode"\nprimary_agent = "${name}"\n`;
  world.configure(profile('poet') + profile('bard'));
  await world.start('a', 'hello', '--agent', 'poet');
  await world.run('wait', 'a');
  expect(world.calls.findLast(({ purpose }) => purpose === 'turn').body).toContain('Always rhyme.');
  expect((await world.reeve(['new', 'hello', '--agent', 'bard'])).stderr).toContain('one of: build, poet');
});
