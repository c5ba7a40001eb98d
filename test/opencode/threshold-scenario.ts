import { expect, test } from 'vitest';
import { createWorld } from '../rig/world.ts';

/** For whichever version is on the PATH. */
export function thresholdScenario(): void {
  test("OpenCode compacts at the profile's threshold, and not below it", async () => {
    const filled = (contextTokens: number) => [{ acts: [{ say: 'OK' }], contextTokens }];
    const world = await createWorld({ below: filled(50_000), above: filled(70_000) });
    world.configure('[profiles.opencode]\nagent = "opencode"\ncompact_tokens = 60000');
    const compactions = () => world.calls.filter(({ purpose }) => purpose === 'compaction').length;
    async function say(text: string) {
      await world.run('send', 'a', text);
      await world.run('wait', 'a');
    }
    await world.start('a', 'below', '--agent', 'opencode');
    await world.run('wait', 'a');
    await say('hello');
    expect(compactions()).toBe(0);
    await say('above');
    await say('again');
    expect(compactions()).toBeGreaterThan(0);
    expect(JSON.stringify(await world.items('a'))).not.toContain('The terms of this session');
  });
}
