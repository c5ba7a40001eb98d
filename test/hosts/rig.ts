import { delimiter } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { LiveSource } from '../../src/api/live-source.ts';
import { localRoute } from '../../src/api/route.ts';
import { loadHosts } from '../../src/config/hosts.ts';
import { resolvePaths } from '../../src/config/paths.ts';
import { MergedSource } from '../../src/hosts/merged-source.ts';
import { commandFor, hasSshd, startSsh } from '../rig/ssh.ts';
import { createWorld } from '../rig/world.ts';

export const testWithSshd = test.skipIf(!hasSshd && !process.env.CI);

/** A laptop, and hosts that each have a home, a model and a supervisor of their own. */
export async function createFleet(names: string[], scenes = {}) {
  const laptop = await createWorld(scenes);
  const ssh = await startSsh(laptop.root, onTestFinished);
  laptop.env.PATH = ssh.bin + delimiter + laptop.env.PATH;

  async function addHost(name: string, env = {}) {
    const world = await createWorld(scenes);
    const wire = await ssh.addTarget(name);
    await laptop.run('host', 'add', name, name, '--command', commandFor({ ...world.env, ...env }));
    return { ...world, wire };
  }
  const hosts = {};
  for (const name of names) hosts[name] = await addHost(name);

  /** What a dashboard on the laptop has. */
  async function attach() {
    const source = new MergedSource(new LiveSource(localRoute(laptop.env)), laptop.env);
    onTestFinished(() => source.close());
    source.setHosts(loadHosts(resolvePaths(laptop.env)));
    await expect.poll(() => source.state.hosts.every(({ reach }) => reach.status === 'connected')).toBe(true);
    return {
      source,
      reach: (host: string) => source.state.hosts.find(({ name }) => name === host).reach,
      record: (name: string) => source.state.overview.records.find(({ session }) => session.name === name),
    };
  }

  return { laptop, ssh, hosts, addHost, attach };
}
