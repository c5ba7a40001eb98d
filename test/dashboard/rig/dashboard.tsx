import { basename } from 'node:path';
import { onTestFinished } from 'vitest';
import { render } from '../../../components/App.tsx';
import { loadFromDashboard } from '../../../src/cli/commands/backlog/from-dashboard.ts';
import type { Departure, Outside } from '../../../src/dashboard/core/change.ts';
import type { Purpose } from '../../../src/dashboard/core/scene.ts';
import { controlDashboard } from '../../../src/dashboard/shell/controller.ts';
import { ACTIONS, actionsFor } from '../../../src/dashboard/shell/keys.ts';
import { rebind } from '../../../src/dashboard/shell/rebind.ts';
import { watchedSource } from '../../../src/dashboard/shell/watched-source.ts';
import type { Item } from '../../../src/model/item.ts';
import type { SessionRecord } from '../../../src/model/overview.ts';
import { Problem } from '../../../src/model/problem.ts';
import type { Programs } from '../../../src/system/programs.ts';
import { type AlertChannels, Announcer } from '../../../src/terminal/alerts.ts';
import { clipboardOf } from '../../../src/terminal/clipboard.ts';
import type { Key, Mouse } from '../../../src/terminal/input.ts';
import { FakeClock } from './fake-clock.ts';
import { FakeTerminal } from './fake-terminal.ts';
import { MemorySource } from './memory-source.ts';
import { CWD, HOME } from './samples.ts';

/** Long enough for any key to stand alone. */
const PAUSE = 1100;

interface Options {
  items?: Item[];
  size?: [columns: number, rows: number];
  /** The image files that exist. Each holds its own path. */
  images?: string[];
  banner?: string;
  spoken?: boolean;
  purpose?: Purpose;
  keys?: Record<string, string[]>;
  alerts?: Partial<AlertChannels>;
  environment?: NodeJS.ProcessEnv;
  programs?: Partial<Programs>;
  outside?: Partial<Outside>;
  render?: typeof render;
  prepare?(source: MemorySource): void;
}

export function withKeys(keys: Record<string, string[]>) {
  return rebind(ACTIONS, { keys, fault: (path, cause) => new Error(`${path.join('.')}: ${cause}`) });
}

export type Dashboard = Awaited<ReturnType<typeof openDashboard>>;

/** The real controller and components, between an in-memory source and a person on a fake clock. */
export async function openDashboard(records: SessionRecord[], options: Options = {}) {
  const [columns, rows] = options.size ?? [100, 30];
  const clock = new FakeClock();
  const terminal = new FakeTerminal({ columns, rows });
  const source = new MemorySource(records, options.items ?? []);
  options.prepare?.(source);
  const { purpose = { type: 'manage' }, environment = {} } = options;
  const actions = actionsFor(purpose, withKeys(options.keys ?? {}));
  const announcer = new Announcer(
    terminal,
    { bell: false, title: false, desktop: false, ...options.alerts },
    environment,
  );
  onTestFinished(() => announcer.end());
  let ending: Departure | null = null;
  void controlDashboard({
    setup: {
      purpose,
      cwd: CWD,
      home: HOME,
      spoken: options.spoken ?? false,
      banner: options.banner ?? null,
      actions,
    },
    source: purpose.type === 'watch' ? watchedSource(source, purpose.session) : source,
    announcer,
    copy: clipboardOf(terminal, environment),
    terminal,
    clock,
    programs: { edit: async (text) => text, page: async () => {}, ...options.programs },
    outside: {
      openInterface: async () => {},
      openShell: async () => {},
      editFile: async () => {},
      jumpToPane: async () => {},
      exportSession: async (_, file) => file,
      loadBacklog: (file, host, { dryRun }) =>
        loadFromDashboard(source, file, { host, cwd: CWD, environment: { HOME } }, dryRun),
      ...options.outside,
    },
    async readImages(paths) {
      const missing = paths.find((path) => !options.images?.includes(path));
      if (missing) throw new Problem('not-found', `There is no file ${missing}.`);
      return paths.map((path) => ({ name: basename(path), base64: btoa(path) }));
    },
    render: options.render ?? render,
  }).then((result) => {
    ending = result;
  });

  const wait = (ms = PAUSE) => clock.advance(ms);
  const key = (written: string): Key => {
    const name = { ' ': 'space', '\n': 'enter' }[written] ?? written;
    const text = name === 'space' ? ' ' : Array.from(name).length === 1 ? name : null;
    return { type: 'key', name, text, at: clock.now() };
  };
  /** Keys in one chunk, with no time passing. */
  const send = (...names: string[]) => terminal.input(names.map(key));
  await wait();

  return {
    source,
    terminal,
    wait,
    send,
    screen: () => terminal.text(),
    ending: () => ending,
    /** Each key by itself, with a pause after it. */
    async press(...names: string[]) {
      for (const name of names) {
        send(name);
        await wait();
      }
    },
    /** A newline is Enter. */
    async type(text: string, gapMs = 90) {
      for (const character of text) {
        send(character);
        await wait(gapMs);
      }
    },
    async hold(name: string, { firstRepeatMs = 500, repeatMs = 33, repeats = 60 } = {}) {
      send(name);
      for (let count = 0; count < repeats; count += 1) {
        await wait(count === 0 ? firstRepeatMs : repeatMs);
        send(name);
      }
      await wait();
    },
    /** On the first cell of a text on screen. */
    async mouse(action: Mouse['action'], text: string) {
      const lines = terminal.text().split('\n');
      const y = lines.findIndex((line) => line.includes(text));
      if (y < 0) throw new Error(`${text} is not on screen:\n${lines.join('\n')}`);
      terminal.input([{ type: 'mouse', action, x: lines[y]?.indexOf(text) ?? 0, y, at: clock.now() }]);
      await wait();
    },
    focus: (focused: boolean) => terminal.input([{ type: 'focus', focused, at: clock.now() }]),
    async paste(text: string) {
      terminal.input([{ type: 'paste', text, at: clock.now() }]);
      await wait();
    },
  };
}
