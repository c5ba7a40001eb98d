/** Starts or calls an MCP server once, as an agent would. Each function resolves with what is wrong, or null. */
import { randomUUID } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { z } from 'zod';
import { LIMITS } from '../../model/limits.ts';
import type { McpServer } from '../../model/profile.ts';
import { type Clock, waitAtMost } from '../../system/clock.ts';
import type { Environment } from '../../system/environment.ts';
import { parseJson } from '../../system/json.ts';
import { lastLine, readLines } from '../../system/lines.ts';
import { outputOf, type Processes } from '../../system/processes.ts';
import { VERSION } from '../../version.ts';

const ANSWER_MS = 15_000;
const INITIALIZE = JSON.stringify({
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'reeve', version: VERSION },
  },
});
const Answer = z.object({ id: z.literal(1), error: z.object({ message: z.string() }).optional() });

/** A shorter value is too likely to be an ordinary word. */
const SHORTEST_SECRET = 8;

export interface TrialServices {
  processes: Processes;
  clock: Clock;
  scratch: string;
}

export async function tryProgram(
  { command, args, env }: Extract<McpServer, { command: string }>,
  environment: Environment,
  { processes, clock, scratch }: TrialServices,
): Promise<string | null> {
  const key = `mcp-check-${randomUUID()}`;
  const launch = { executable: command, args, environment: { ...environment, ...env }, cwd: scratch };
  const { owned, child, log } = processes.startPiped(key, launch);
  let trouble: string | null = `\`${command}\` gave no answer within ${ANSWER_MS / 1000} s`;
  async function listen(): Promise<void> {
    child.stdin?.write(`${INITIALIZE}\n`);
    for await (const line of child.stdout ? readLines(child.stdout, LIMITS.agentRecordBytes) : []) {
      const answer = Answer.safeParse(parseJson(String(line))).data;
      if (!answer) continue;
      trouble = answer.error ? `\`${command}\` refused to start (${answer.error.message})` : null;
      return;
    }
    const { exitCode, signal } = await child;
    trouble = `\`${command}\` ended with ${signal ?? `exit code ${exitCode}`}`;
  }
  try {
    if (!owned) return `\`${command}\` cannot be run (${(await child).code})`;
    await waitAtMost(clock, ANSWER_MS, listen());
    const said = causeIn(withoutSecrets(outputOf(owned), [...args, ...Object.values(launch.environment)]));
    return trouble && (said ? `${trouble}, and said: ${said}` : trouble);
  } finally {
    await processes.end(key);
    // What a server prints may hold its token.
    rmSync(log, { force: true });
  }
}

/** Without headers, a refusal is no fault: the agent may hold a login for it. */
export async function tryAddress({
  url,
  headers,
}: Extract<McpServer, { url: string }>): Promise<string | null> {
  const { host } = new URL(url);
  const response = await fetch(url, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...headers,
    },
    body: INITIALIZE,
    redirect: 'manual',
    signal: AbortSignal.timeout(ANSWER_MS),
  }).catch(() => null);
  if (!response) return `${host} cannot be reached`;
  await response.body?.cancel();
  const { status } = response;
  const isRefused = [401, 403].includes(status) && Object.keys(headers).length > 0;
  return isRefused || status >= 500 ? `${host} answers with status ${status}` : null;
}

/** Nobody may have trusted that directory, and anywhere else the server would fail for want of the file. */
export function runsFileOf(cwd: string, server: McpServer): boolean {
  if ('url' in server) return false;
  const isRelativeFile = (word: string) =>
    /[./]\w/.test(word) && !isAbsolute(word) && existsSync(join(cwd, word));
  return [server.command, ...server.args].some(isRelativeFile);
}

/** A crash ends with its stack, or with the version of its runtime. */
function causeIn(output: string): string {
  return lastLine(output.split('\n').findLast((line) => /^\S*(error|exception)\b.*\w/i.test(line)) ?? output);
}

function withoutSecrets(output: string, values: string[]): string {
  return values
    .filter((value) => value.length >= SHORTEST_SECRET && !isAbsolute(value))
    .reduce((text, value) => text.replaceAll(value, '…'), output);
}
