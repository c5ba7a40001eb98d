// `npm start`: installs what is missing, builds, and runs Reeve with the arguments given.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, install, installPinnedAgents, pinnedAgents, root } from './setup.js';
import { undoNpm } from './shell-environment.js';

const AGENT_PROGRAMS = ['codex', 'claude', 'opencode'];

install(root, 'dependencies');
build();

// npm moves to the package's folder; relative paths should mean what they meant when typed.
process.chdir(process.env.INIT_CWD ?? root);
undoNpm(process.env, root);

const path = (process.env.PATH ?? '').split(delimiter);
const hasAgent = AGENT_PROGRAMS.some((name) => path.some((directory) => existsSync(join(directory, name))));
if (!hasAgent) {
  installPinnedAgents('the pinned agents, as none is on your PATH');
  process.env.PATH = [...path, join(pinnedAgents, 'node_modules', '.bin')].join(delimiter);
}

await import(pathToFileURL(join(root, 'bin', 'reeve.js')).href);
