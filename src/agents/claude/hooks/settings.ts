/** Reeve's hooks in the person's settings.json. All else in that file stays as it is. */
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { describeError, Problem } from '../../../model/problem.ts';
import { quoted } from '../../../system/command-line.ts';
import type { Environment } from '../../../system/environment.ts';
import type { HookSettings } from '../../hooks.ts';
import { configDirectory } from '../formats/home.ts';
import { HOOK_WAIT_SECONDS } from '../formats/protocol.ts';
import { MARK } from './mark.ts';
import { STOPPING_EVENTS, stopFlagPrefix } from './stopper.ts';
import { WAKES } from './waiting-hooks.ts';

/** It runs in the background, and waits there until Reeve has a turn to begin. */
const WAKING = {
  asyncRewake: true,
  timeout: HOOK_WAIT_SECONDS,
  rewakeSummary: 'Reeve goes on with the goal',
  rewakeMessage: 'The user has given Reeve a goal for this session.',
};

/** Tool calls wait for it, so it ends in the shell unless a turn is to be stopped. Reeve reads of them in the transcript. */
const STOPPING = { timeout: 5 };

/** `claude -p` waits even for the hooks that otherwise run in the background, and has nothing to report. */
const ONLY_IN_A_TERMINAL = '[ "$CLAUDE_CODE_ENTRYPOINT" = cli ] || exit 0; ';

const EVENTS = {
  // Not in the background, so that a `/clear` is heard of before the next prompt.
  SessionStart: { timeout: 5 },
  // A turn that fails runs no Stop hook.
  UserPromptSubmit: WAKING,
  Stop: WAKING,
  PermissionRequest: { timeout: HOOK_WAIT_SECONDS },
  ...Object.fromEntries(STOPPING_EVENTS.map((name) => [name, STOPPING])),
};

/** Records keep the order of their keys, which object schemas do not. */
const Fields = z.record(z.string(), z.unknown());
const Events = z.record(z.string(), z.array(z.unknown())).default({});
type Events = z.infer<typeof Events>;
type Wanted = [event: string, hook: unknown][];
const Group = z.object({ hooks: z.array(z.unknown()) });
const Ours = z.object({ command: z.string().endsWith(MARK) });
const Waking = z.object({ asyncRewake: z.literal(true) });

export function installHooks(environment: Environment, wanted: Wanted): HookSettings {
  const settings = read(environment);
  if (stateOf(settings.events, wanted) !== 'installed') {
    const events = withoutOurs(settings.events);
    for (const [name, hook] of wanted) events[name] = [...(events[name] ?? []), { hooks: [hook] }];
    write(settings, events);
  }
  return { file: settings.file, state: 'installed' };
}

export function removeHooks(environment: Environment): HookSettings {
  const settings = read(environment);
  if (oursIn(settings.events).length > 0) write(settings, withoutOurs(settings.events));
  return { file: settings.file, state: 'absent' };
}

export function inspectHooks(environment: Environment, wanted: Wanted): HookSettings {
  const { file, events } = read(environment);
  return { file, state: stateOf(events, wanted) };
}

export function areTooOldForGoals(environment: Environment): boolean {
  const ours = oursIn(read(environment).events);
  const wakes = ours.some(([, hook]) => Waking.safeParse(hook).success);
  const stops = STOPPING_EVENTS.every((event) => ours.some(([name]) => name === event));
  return ours.length > 0 && !(wakes && stops);
}

export function wantedHooks(command: string, files: string): Wanted {
  const preludes = new Map<object, string>([
    [WAKING, `export ${WAKES}=1; `],
    [STOPPING, `[ -e ${quoted(stopFlagPrefix(files))}"$CLAUDE_PID" ] || exit 0; `],
  ]);
  return Object.entries(EVENTS).map(([name, options]) => [
    name,
    {
      type: 'command',
      command: ONLY_IN_A_TERMINAL + (preludes.get(options) ?? '') + command + MARK,
      ...options,
    },
  ]);
}

function stateOf(events: Events, wanted: Wanted): HookSettings['state'] {
  const ours = oursIn(events);
  if (ours.length === 0) return 'absent';
  return isDeepStrictEqual(new Set(ours), new Set(wanted)) ? 'installed' : 'outdated';
}

function hooksOf(group: unknown): unknown[] {
  return Group.safeParse(group).data?.hooks ?? [];
}

function isOurs(hook: unknown): boolean {
  return Ours.safeParse(hook).success;
}

function oursIn(events: Events): [string, unknown][] {
  return Object.entries(events).flatMap(([name, groups]) =>
    groups
      .flatMap(hooksOf)
      .filter(isOurs)
      .map((hook): [string, unknown] => [name, hook]),
  );
}

/** A group or an event goes too, if our hooks were all that it held. */
function withoutOurs(events: Events): Events {
  const entries = Object.entries(events).flatMap(([name, groups]) => {
    const kept = groups.flatMap((group) => {
      if (!hooksOf(group).some(isOurs)) return [group];
      const hooks = hooksOf(group).filter((hook) => !isOurs(hook));
      return hooks.length > 0 ? [{ ...Fields.parse(group), hooks }] : [];
    });
    return kept.length > 0 || groups.length === 0 ? [[name, kept]] : [];
  });
  return Object.fromEntries(entries);
}

function read(environment: Environment) {
  const file = resolve(configDirectory(environment), 'settings.json');
  const refuse = (cause: string) =>
    new Problem('failed', `${file} ${cause}, so it was left as it is. Correct that, and try again.`);
  let text: string;
  let json: unknown;
  try {
    text = existsSync(file) ? readFileSync(file, 'utf8') : '';
    json = JSON.parse(text.trim() || '{}');
  } catch (error) {
    const fault = error instanceof SyntaxError ? 'is not valid JSON' : 'cannot be read';
    throw refuse(`${fault} (${describeError(error)})`);
  }
  const fields = Fields.safeParse(json).data;
  if (!fields) throw refuse('does not hold a JSON object');
  const events = Events.safeParse(fields.hooks).data;
  if (!events) throw refuse('has "hooks" that are not a list for each event');
  return { file, text, fields, events };
}

function write({ file, text, fields }: ReturnType<typeof read>, events: Events): void {
  const hooks = Object.keys(events).length > 0 ? events : undefined;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const ending = text === '' || text.endsWith('\n') ? '\n' : '';
  const json = JSON.stringify({ ...fields, hooks }, null, indent) + ending;
  try {
    replace(targetOf(file), text.includes('\r\n') ? json.replaceAll('\n', '\r\n') : json);
  } catch (error) {
    throw new Problem(
      'failed',
      `${file} cannot be written (${describeError(error)}). Make it and its directory writable, and try again.`,
    );
  }
}

/** A link stays a link, even one to a file that is not there yet. */
function targetOf(file: string): string {
  if (existsSync(file)) return realpathSync(file);
  const isLink = lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? resolve(realpathSync(dirname(file)), readlinkSync(file)) : file;
}

function replace(path: string, text: string): void {
  const mode = statSync(path, { throwIfNoEntry: false })?.mode ?? 0o600;
  const draft = join(dirname(path), `.settings.${process.pid}.part`);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(draft, text, { mode: 0o600, flush: true });
    chmodSync(draft, mode & 0o777);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
