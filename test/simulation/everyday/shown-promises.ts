/** What an agent has run, has left running, has scheduled or could not load is in the store. */
import type { Line } from '../line.ts';
import { isHeard, type Scene, sessionOf } from './scene.ts';

export class ShownPromises {
  /** Those that have been in the store are looked for again only at the end. */
  private readonly found = new Set<string>();

  constructor(private readonly scene: Scene) {}

  afterStep(): void {
    for (const line of this.scene.machine.lines.values())
      if (isHeard(this.scene, line.session)) this.check(line);
  }

  atRest(): void {
    for (const key of this.found) {
      const [session = '', id = ''] = key.split(' ');
      this.expectStored(session, id);
    }
  }

  private check({ session, conversation }: Line): void {
    const { deeds, failedServers, background } = conversation;
    const ids = [...deeds.map(({ id }) => id), ...failedServers.map((server) => `warning:mcp:${server}`)];
    for (const id of ids) if (!this.found.has(`${session} ${id}`)) this.expectStored(session, id);
    const shown = (sessionOf(this.scene, session)?.background ?? []).map(({ id }) => id).join();
    const running = background.map(({ id }) => id).join();
    const difference = `${session} has [${running}] in the background, and shows [${shown}]`;
    this.scene.promises.expect(shown === running, 'seen', difference);
  }

  private expectStored(session: string, id: string): void {
    const { machine, promises } = this.scene;
    this.found.add(`${session} ${id}`);
    const isStored = machine.store.items.byId(session, id) !== undefined;
    promises.expect(isStored, 'seen', `the transcript of ${session} lacks ${id}`);
  }
}
