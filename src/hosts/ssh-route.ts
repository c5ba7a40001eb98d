import { ApiConnection, CutOff } from '../api/connection.ts';
import type { Route } from '../api/route.ts';
import type { Host } from '../config/hosts.ts';
import { qualified, unqualified } from '../model/host.ts';
import { Problem } from '../model/problem.ts';
import type { Environment } from '../system/environment.ts';
import { cleanLine } from '../terminal/clean.ts';
import { FIRST_BUILD } from '../version.ts';
import { type Mapping, mapMarked } from './marked.ts';
import { NOT_RUNNING } from './relay-wire.ts';
import { SshChannel } from './ssh-channel.ts';
import { NeedsPerson } from './ssh-failure.ts';

const PING_MS = 4000;
/** With a look every second, silence is noticed within 13 s. */
const SILENCE_MS = 12_000;
const RETRY_MS = { first: 500, most: 30_000, forPerson: 120_000 };
/** A smaller difference between the clocks is within what the link's delay hides. */
const SAME_CLOCK_MS = 1000;
const CLOCK_JUMP_MS = 5000;
const LAST_DATE = Date.UTC(9999, 0);

/** The supervisor of another machine. Its ids, names and times arrive as this machine's clients need them. */
export class SshRoute implements Route {
  readonly stopped: string;
  readonly lost: string;
  /** The person's home directory there, once it has been reached. */
  home: string | undefined;
  installed = FIRST_BUILD;
  private channel: SshChannel | undefined;

  constructor(
    readonly host: Host,
    private readonly environment: Environment,
  ) {
    this.stopped = `The supervisor on ${host.name} was stopped. \`reeve ls --host ${host.name}\` starts it again.`;
    this.lost = `The link to ${host.name} is down. Reconnecting…`;
  }

  async dial(mayStart: boolean): Promise<ApiConnection | null> {
    const { name } = this.host;
    const channel = new SshChannel(this.host, this.environment, mayStart);
    this.channel = channel;
    try {
      const { build = FIRST_BUILD, trouble, home } = await channel.greeting;
      this.installed = build;
      if (trouble === NOT_RUNNING) return null;
      if (trouble) throw new NeedsPerson(`On ${name}: ${cleanLine(trouble)}`);
      const connection = await this.attach(channel);
      this.home = home ?? '';
      return connection;
    } catch (error) {
      channel.close();
      if (!(error instanceof CutOff)) throw error;
      throw new Problem(
        'unreachable',
        `Cannot reach ${name}: ssh logs in, but its supervisor gives no readable answer; \`reeve daemon logs\` there may say why.`,
      );
    }
  }

  /** Half of the wait is left to chance, so that many clients do not return at once. */
  retryMs(failures: number, error: unknown): number {
    const wait =
      error instanceof NeedsPerson
        ? RETRY_MS.forPerson
        : Math.min(RETRY_MS.first * 2 ** failures, RETRY_MS.most);
    return wait * (0.5 + Math.random() / 2);
  }

  needsPerson(error: unknown): boolean {
    return error instanceof NeedsPerson;
  }

  abandon(): void {
    this.channel?.close();
  }

  private async attach(channel: SshChannel): Promise<ApiConnection> {
    const { name } = this.host;
    let ahead = 0;
    const [add, strip] = [(text: string) => qualified(name, text), (text: string) => unqualified(name, text)];
    const inward: Mapping = { id: add, name: add, time: (time) => asDate(time - ahead) };
    const outward: Mapping = { id: strip, name: strip, time: (time) => time + ahead };
    const connection = new ApiConnection(channel, this.environment, {
      host: name,
      incoming: (schema, value) => mapMarked(schema, value, inward),
      outgoing: (schema, value) => mapMarked(schema, value, outward),
    });

    /** How far its clock is ahead of ours, give or take `blur`. */
    async function compareClocks() {
      const sent = Date.now();
      const { now } = await connection.call('clock/read', {});
      const blur = (Date.now() - sent) / 2;
      return { difference: Math.round(now - sent - blur), blur };
    }

    let pingedAt = Date.now();
    const heartbeat = setInterval(() => {
      if (Date.now() - channel.heardAt > SILENCE_MS) channel.drop();
      if (Date.now() - pingedAt < PING_MS) return;
      pingedAt = Date.now();
      // After a jump of either clock, only new snapshots have the right times.
      compareClocks().then(
        ({ difference, blur }) => Math.abs(difference - ahead) > CLOCK_JUMP_MS + blur && channel.close(),
        () => {},
      );
    }, 1000).unref();
    void channel.closed.then(() => clearInterval(heartbeat));

    const [{ difference, blur }] = await Promise.all([compareClocks(), connection.meet()]);
    if (Math.abs(difference) > SAME_CLOCK_MS + blur) ahead = difference;
    return connection;
  }
}

/** Formatting a time that no `Date` can hold would throw. */
function asDate(time: number): number {
  return Math.min(Math.max(time, 0), LAST_DATE);
}
