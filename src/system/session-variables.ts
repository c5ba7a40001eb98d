/**
 * The kinds of variables in a client's environment. Most are the project's. The others differ between two shells
 * of one project, so they must not make two sessions count as different.
 */
import { type Environment, pick } from './environment.ts';

/** They say where a shell stands, or how it came to run Reeve. A session is better off without them. */
const OF_THE_SHELL =
  /^(_|PWD|OLDPWD|SHLVL|COLUMNS|LINES|INIT_CWD|REEVE_PROCESS|TMUX_PANE|WINDOW|WINDOWID|(I?TERM|STARSHIP)_SESSION_(ID|KEY)|ITERM_PROFILE|(KITTY|ALACRITTY)_WINDOW_ID|WEZTERM_PANE|VSCODE_(PID|NONCE|CWD)|ZELLIJ_PANE_ID|WT_SESSION|GNOME_TERMINAL_SCREEN|KONSOLE_DBUS_\w+|ATUIN_(SESSION|HISTORY_ID)|DIRENV_(DIFF|WATCHES)|P9K_\w+|_P9K_\w+|npm_(command|lifecycle_\w+|package_\w+))$/;

/** They lead to a login's terminal, display and agents, and die with it. */
export const LOGIN_VARIABLES = [
  ...['SSH_AUTH_SOCK', 'SSH_AGENT_PID', 'SSH_CONNECTION', 'SSH_CLIENT', 'SSH_TTY', 'GPG_TTY', 'KRB5CCNAME'],
  ...['DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY', 'XDG_SESSION_ID', 'SECURITYSESSIONID', 'TMUX', 'STY'],
  ...['VSCODE_GIT_IPC_HANDLE', 'VSCODE_IPC_HOOK_CLI'],
  ...['TERM', 'TERM_PROGRAM', 'TERM_PROGRAM_VERSION', 'COLORTERM'],
];

/** Sessions that share a server may differ in these, so each command must be given its own session's, or none. */
export const PER_SESSION_VARIABLES = ['REEVE_SESSION', 'REEVE_WORKTREE', 'REEVE_PORT', ...LOGIN_VARIABLES];

/** Sessions may share a server only if they agree in all of these. Sorted by name. */
export function projectVariables(environment: Environment): Environment {
  const isOfProject = (name: string) => !OF_THE_SHELL.test(name) && !PER_SESSION_VARIABLES.includes(name);
  return pick(environment, Object.keys(environment).filter(isOfProject).sort());
}

/** What a shared server starts with. Its MCP servers may need a display or an SSH agent, and it is no one session. */
export function serverVariables(environment: Environment): Environment {
  return { ...projectVariables(environment), ...pick(environment, LOGIN_VARIABLES) };
}

/** What a program needs of the terminal and the login in which it runs. */
export function withoutProjectVariables(environment: Environment): Environment {
  const project = projectVariables(environment);
  return pick(
    environment,
    Object.keys(environment).filter((name) => !Object.hasOwn(project, name)),
  );
}
