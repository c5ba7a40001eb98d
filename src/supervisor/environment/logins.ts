/** The person's logins, as their clients have shown them. What dies with one follows the newest. */
import { type Environment, pick } from '../../system/environment.ts';
import { LOGIN_VARIABLES } from '../../system/session-variables.ts';
import { SshAgentRelays } from './ssh-agent-relays.ts';
import { loginPartOf, type Variables } from './variables.ts';

const REMEMBERED = 50;

export class Logins {
  /** In the order in which they were first seen. */
  private readonly seen = new Map<string, Environment>();
  private readonly relays: SshAgentRelays;

  constructor(sockets: string) {
    this.relays = new SshAgentRelays(sockets, () => [...this.seen.values()]);
  }

  note(client: Environment): void {
    // An agent that calls Reeve has only what Reeve gave it.
    if (client.REEVE_AGENT) return;
    const { SSH_AUTH_SOCK, TMUX } = client;
    this.seen.set(
      JSON.stringify([nameOf(client), SSH_AUTH_SOCK, TMUX]),
      pick(client, [...LOGIN_VARIABLES, 'PATH']),
    );
    for (const key of [...this.seen.keys()].slice(0, -REMEMBERED)) this.seen.delete(key);
  }

  /** A session gets none that it never had. Within its own login, it keeps what it was started with. */
  variablesFor(variables: Variables): Environment {
    const { fingerprints = {}, values } = variables;
    const own = loginPartOf(variables);
    const newest = [...this.seen.values()].findLast(nameOf) ?? [...this.seen.values()].at(-1) ?? {};
    const ofNewest = pick(
      newest,
      LOGIN_VARIABLES.filter((name) => name in fingerprints),
    );
    const current = nameOf(newest) === nameOf(own) ? { ...ofNewest, ...own } : { ...own, ...ofNewest };
    const relay =
      fingerprints.SSH_AUTH_SOCK && this.relays.socketFor(fingerprints.SSH_AUTH_SOCK, values.SSH_AUTH_SOCK);
    return relay ? { ...current, SSH_AUTH_SOCK: relay } : current;
  }

  close(): void {
    this.relays.close();
  }
}

function nameOf({ SSH_CONNECTION, XDG_SESSION_ID }: Environment): string | undefined {
  return SSH_CONNECTION ?? XDG_SESSION_ID;
}
