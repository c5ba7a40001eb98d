/** The person's logins, as their clients have shown them. What dies with one follows the newest. */
import { type Environment, pick } from '../../system/environment.ts';
import { LOGIN_VARIABLES } from '../../system/session-variables.ts';
import { SshAgentRelays } from './ssh-agent-relays.ts';
import type { Variables } from './variables.ts';

const REMEMBERED = 50;

export class Logins {
  /** In the order in which they were first seen. */
  private readonly seen = new Map<string, Environment>();
  private readonly relays: SshAgentRelays;

  constructor(sockets: string) {
    this.relays = new SshAgentRelays(sockets, () => this.all());
  }

  note(client: Environment): void {
    // An agent that calls Reeve has only what Reeve gave it.
    if (client.REEVE_AGENT) return;
    const key = JSON.stringify([nameOf(client), client.SSH_AUTH_SOCK, client.TMUX]);
    this.seen.set(key, pick(client, [...LOGIN_VARIABLES, 'PATH']));
    for (const old of [...this.seen.keys()].slice(0, -REMEMBERED)) this.seen.delete(old);
  }

  /** Oldest first. */
  all(): Environment[] {
    return [...this.seen.values()];
  }

  /** A session gets none that it never had. */
  variablesFor({ fingerprints = {}, values }: Variables): Environment {
    const own = pick(values, LOGIN_VARIABLES);
    const logins = this.all();
    const newest = logins.findLast(nameOf) ?? logins.at(-1) ?? {};
    const names = LOGIN_VARIABLES.filter((name) => name in fingerprints);
    const kept = nameOf(newest) === nameOf(own) ? own : chosenDisplay(own);
    const agent = fingerprints.SSH_AUTH_SOCK;
    return {
      ...own,
      ...pick(newest, names),
      ...kept,
      ...(agent && { SSH_AUTH_SOCK: this.relays.socketFor(agent, own.SSH_AUTH_SOCK) }),
    };
  }

  listenAgain(): void {
    this.relays.listenAgain();
  }

  close(): void {
    this.relays.close();
  }
}

function nameOf({ SSH_CONNECTION, XDG_SESSION_ID }: Environment): string | undefined {
  return SSH_CONNECTION ?? XDG_SESSION_ID;
}

/** Over SSH, a local display such as Xvfb's was set on purpose, and outlasts the login. */
function chosenDisplay(own: Environment): Environment {
  return own.SSH_CONNECTION && own.DISPLAY?.startsWith(':') ? pick(own, ['DISPLAY', 'XAUTHORITY']) : {};
}
