/** The programs that are compared, each opened on a new conversation with the cursor in its editor. */
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { PINNED_AGENTS } from '../../test/rig/pinned-agents.ts';
import { REEVE } from '../../test/rig/places.ts';
import type { Pty } from '../../test/rig/pty.ts';
import type { Stage } from './stage.ts';

export interface Interface {
  pty: Pty;
  /** Sends a message, and leaves the cursor in the empty editor. */
  send(message: string): Promise<void>;
  close(): Promise<void>;
}

export type Opener = (stage: Stage) => Promise<Interface>;

export const ESC = '\x1b[27u';

/** Enter in the same breath as text would be taken for part of a paste. */
const BEFORE_ENTER_MS = 300;

/** The dashboard, with one session selected in the whole list. */
export async function openDashboard(stage: Stage, name: string): Promise<Pty> {
  const pty = stage.openTerminal(process.execPath, [REEVE]);
  await pty.waitFor('Sessions');
  await select(pty, name);
  return pty;
}

export async function select(pty: Pty, name: string): Promise<void> {
  pty.write(`/${name}\r`);
  await pty.waitFor(new RegExp(`▸. ${name}`));
  pty.write(ESC);
  await pty.waitFor(/Sessions.*│/);
  await pty.waitUntilGone('Loading…');
}

export async function openReeve(stage: Stage): Promise<Interface & { session: string }> {
  const session = await stage.addSession('measured');
  const pty = await openDashboard(stage, 'measured');
  pty.write('s');
  await pty.waitFor('Ctrl+G editor');
  return {
    pty,
    session,
    async send(message) {
      await submit(pty, message);
      await pty.waitFor('Type a message');
    },
    async close() {
      await pty.close();
      await stage.source.call('session/remove', { session });
    },
  };
}

/** Codex's interface apart from its server, as the dashboard is apart from the supervisor. */
export async function openCodex(stage: Stage): Promise<Interface> {
  const server = await startCodexServer(stage);
  const window = await openCodexWindow(stage, server.address);
  return { ...window, close: () => window.close().then(server.stop) };
}

export async function openCodexWindow(stage: Stage, address: string): Promise<Interface> {
  const pty = stage.openTerminal(nativeCodex(), ['--remote', address]);
  await pty.waitFor(/gpt-5\.5.*project/is);
  return { pty, send: (message) => submit(pty, message), close: () => pty.close() };
}

/** Claude Code is one process, so its figures include the agent's own work. */
export async function openClaude(stage: Stage): Promise<Interface> {
  // Without these, the interface opens with dialogs.
  const answers = {
    hasCompletedOnboarding: true,
    theme: 'dark',
    customApiKeyResponses: { approved: [stage.env.ANTHROPIC_API_KEY], rejected: [] },
    projects: { [stage.project]: { hasTrustDialogAccepted: true } },
  };
  writeFileSync(join(stage.env.CLAUDE_CONFIG_DIR, '.claude.json'), JSON.stringify(answers));
  const pty = stage.openTerminal(join(PINNED_AGENTS, 'claude'), []);
  await pty.waitFor(/─\n❯/);
  return { pty, send: (message) => submit(pty, message), close: () => pty.close() };
}

export async function startCodexServer(stage: Stage) {
  const config = join(stage.env.CODEX_HOME, 'config.toml');
  // Without these, the interface opens with a dialog.
  const tables = [
    [`[projects."${stage.project}"]`, 'trust_level = "trusted"'],
    ['[notice.model_migrations]', '"gpt-5.5" = "gpt-6-sol"'],
  ] as const;
  for (const [heading, entry] of tables) {
    if (!readFileSync(config, 'utf8').includes(heading)) appendFileSync(config, `\n${heading}\n${entry}\n`);
  }

  const socket = join(stage.root, `${randomUUID().slice(0, 8)}.sock`);
  const address = `unix://${socket}`;
  const options = { cwd: stage.project, env: stage.env, extendEnv: false, reject: false };
  const server = execa(nativeCodex(), ['app-server', '--listen', address], options);
  async function stop(): Promise<void> {
    server.kill();
    await server;
  }
  stage.onClose(stop);
  while (!existsSync(socket) && server.exitCode === null) await sleep(20);
  return { address, stop };
}

/** The launcher on PATH is a Node script, which is no part of what Codex's interface costs. */
function nativeCodex(): string {
  const vendor = join(PINNED_AGENTS, '..', '@openai', `codex-${process.platform}-${process.arch}`, 'vendor');
  return join(vendor, readdirSync(vendor)[0] ?? '', 'bin', 'codex');
}

async function submit(pty: Pty, message: string): Promise<void> {
  pty.write(message);
  await pty.waitFor(message);
  await sleep(BEFORE_ENTER_MS);
  pty.write('\r');
}
