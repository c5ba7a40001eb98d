/** Running the supervisor under the system's service manager, which starts it again after a crash or a boot. */

import { existsSync, readFileSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import { type Environment, pick } from '../system/environment.ts';
import { namesIn } from '../system/files.ts';
import { type Paths, xdg } from './paths.ts';

export interface Service {
  path: string;
  content: string;
  /** What the person runs to put it to use. */
  commands: string[];
  /** What to do where those cannot work. */
  note?: string;
}

/** Tokens are never written down. Agents get theirs from the client that starts them. */
const CARRIED_VARIABLES = ['PATH', 'XDG_CONFIG_HOME', 'XDG_STATE_HOME'];

const WITHOUT_DESKTOP = `It runs while you are logged in at this Mac's desktop, where agents can read their logins in the keychain.
If you have only SSH, do without it: the supervisor outlasts a hang-up by itself. Claude Code then needs a
token from \`claude setup-token\`, exported as CLAUDE_CODE_OAUTH_TOKEN.`;

export function serviceFor(
  platform: string,
  command: string[],
  paths: Paths,
  environment: Environment,
): Service {
  const variables = pick({ ...environment, REEVE_HOME: paths.home }, [...CARRIED_VARIABLES, 'REEVE_HOME']);
  if (platform === 'darwin') {
    const path = join(environment.HOME || homedir(), 'Library', 'LaunchAgents', 'reeve.plist');
    const commands = [
      'reeve daemon stop',
      'launchctl bootstrap gui/$(id -u) ~/Library/LaunchAgents/reeve.plist',
    ];
    return { path, content: launchdAgent(command, variables), commands, note: WITHOUT_DESKTOP };
  }
  return {
    path: join(xdg(environment, 'XDG_CONFIG_HOME', '.config'), 'systemd', 'user', 'reeve.service'),
    content: systemdUnit(command, variables),
    commands: ['loginctl enable-linger', 'reeve daemon stop', 'systemctl --user enable --now reeve'],
  };
}

function systemdUnit(command: string[], variables: Environment): string {
  const quote = (word: string) => JSON.stringify(word).replaceAll('%', '%%');
  return `[Unit]
Description=Reeve, the supervisor of coding agents

[Service]
ExecStart=${command.map((word) => quote(word).replaceAll('$', '$$$$')).join(' ')}
${Object.entries(variables)
  .map(([name, value]) => `Environment=${quote(`${name}=${value}`)}`)
  .join('\n')}
Restart=on-failure
# The agents outlive a crash of the supervisor. When it is stopped, it ends them itself.
KillMode=process

[Install]
WantedBy=default.target
`;
}

/** It runs in the desktop's session, as an agent of the type `Background` cannot read logins in the keychain. */
function launchdAgent(command: string[], variables: Environment): string {
  const string = (text: string) =>
    `<string>${text.replace(/[&<>]/g, (c) => `&#${c.charCodeAt(0)};`)}</string>`;
  const environment = Object.entries(variables).map(([name, value]) => `<key>${name}</key>${string(value)}`);
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>reeve</string>
  <key>ProgramArguments</key><array>${command.map(string).join('')}</array>
  <key>EnvironmentVariables</key><dict>${environment.join('')}</dict>
  <key>LimitLoadToSessionType</key><string>Aqua</string>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>AbandonProcessGroup</key><true/>
</dict>
</plist>
`;
}

/** By a supervisor's own variables. Its manager starts it again when it ends with a failure. */
export function isRunByService(pid: number, { SYSTEMD_EXEC_PID, XPC_SERVICE_NAME }: Environment): boolean {
  return SYSTEMD_EXEC_PID === String(pid) || XPC_SERVICE_NAME === 'reeve';
}

/** Why logging out would end this process, with the next step, or null. `root` is for tests. */
export function logoutRisk(pid: number, root = '/'): string | null {
  const read = (path: string) => (existsSync(join(root, path)) ? readFileSync(join(root, path), 'utf8') : '');
  const group = read(`proc/${pid}/cgroup`);
  if (/\/user@\d+\.service\//.test(group)) {
    const lingers = existsSync(join(root, 'var/lib/systemd/linger', userInfo().username));
    return lingers
      ? null
      : 'systemd ends the supervisor when you last log out. Run `loginctl enable-linger`.';
  }
  if (!/\/session-[^/]+\.scope/.test(group)) return null;

  const settings = logindFiles(root).map(read).join('\n');
  const setting = (name: string) =>
    [...settings.matchAll(new RegExp(`^\\s*${name}\\s*=(.*)`, 'gm'))].at(-1)?.[1]?.trim();
  const isExcluded = (setting('KillExcludeUsers') ?? 'root').split(/\s+/).includes(userInfo().username);
  const kills = /^(yes|true|on|1)$/i.test(setting('KillUserProcesses') ?? '') && !isExcluded;
  return kills ? 'This machine ends your processes when you log out. Run `reeve daemon install`.' : null;
}

/** In the order in which they apply. */
function logindFiles(root: string): string[] {
  const mains = ['usr/lib/systemd/logind.conf', 'etc/systemd/logind.conf'];
  const dropIns = mains.flatMap((main) => {
    const names = namesIn(join(root, `${main}.d`));
    return names.filter((name) => name.endsWith('.conf')).map((name) => `${main}.d/${name}`);
  });
  return [...mains, ...dropIns];
}
