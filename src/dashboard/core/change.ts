/** Pure functions describe what should happen as a `Change`; only the controller makes it happen. */

import type { Method, Params, Result } from '../../api/methods.ts';
import type { Source } from '../../api/source.ts';
import type { LoadedTask } from '../../client/types.ts';
import type { TmuxPane } from '../../model/elsewhere.ts';
import type { Upload } from '../../model/message.ts';
import type { FileLine } from '../../model/person-command.ts';
import { describeError } from '../../model/problem.ts';
import type { Session } from '../../model/session.ts';
import type { Programs } from '../../system/programs.ts';
import type { Announcer } from '../../terminal/alerts.ts';
import type { Copy } from '../../terminal/clipboard.ts';
import type { Terminal } from '../../terminal/terminal.ts';
import type { Machine, Scene } from './scene.ts';
import type { Exit, Notice, View } from './view.ts';

export interface Departure {
  exit: Exit;
  /** Typed text that the supervisor does not have. */
  unsaved: string[];
}

export interface LoadedFile {
  tasks: LoadedTask[];
  /** Where they work, or may write. */
  directories: string[];
  warnings: string[];
}

/** What the dashboard does on the machine where it runs, apart from calling a supervisor. */
export interface Outside {
  /** Needs the terminal to itself. */
  openInterface(session: string): Promise<void>;
  /** These two borrow the terminal when they need it. */
  openShell(session: string): Promise<void>;
  editFile(session: string, at: FileLine): Promise<void>;
  jumpToPane(pane: TmuxPane): Promise<void>;
  /** Gives the whole path of the new file. */
  exportSession(session: Session, file: string): Promise<string>;
  loadBacklog(file: string, machine: Machine, options: { dryRun: boolean }): Promise<LoadedFile>;
  /** In place of one that waits. Gives a caveat if there is one, and rejects if it is called off. */
  restartSupervisor(now: boolean): Promise<string | undefined>;
  callOffRestart(): void;
}

/** The world outside the view. */
export interface Ports {
  source: Source;
  terminal: Terminal;
  programs: Programs;
  outside: Outside;
  announcer: Announcer;
  copy: Copy;
  readImages(paths: string[]): Promise<Upload[]>;
  end(departure: Departure): void;
}

/** The fields of the view to replace, and what to do afterwards. */
export type Change = Partial<View> & { effect?: Effect };
export type Update = (scene: Scene) => Change;

/** Its update meets the scene as it is by then. If it rejects, the person is told why. */
export type Effect = (ports: Ports) => Promise<Update | undefined>;

export function changed(scene: Scene, { effect: _, ...fields }: Change): Scene {
  return Object.keys(fields).length === 0 ? scene : { ...scene, view: { ...scene.view, ...fields } };
}

/** One change, and then another that meets the scene as the first leaves it. */
export function andThen(scene: Scene, first: Change, next: Update | undefined): Change {
  const second = next?.(changed(scene, first)) ?? {};
  const effects = [first.effect, second.effect].filter((effect) => effect !== undefined);
  const [one, other] = effects;
  if (!one || !other) return { ...first, ...second, effect: one };
  const both: Effect = async (ports) => {
    const [early, late] = await Promise.all([one(ports), other(ports)]);
    return (later) => andThen(later, early?.(later) ?? {}, late);
  };
  return { ...first, ...second, effect: both };
}

interface Sequel<T> {
  /** The machine to ask, where no id in the call names one. */
  on?: Machine;
  done?(scene: Scene, result: T): Change;
  /** The reason becomes a notice, unless this gives another. */
  failed?(scene: Scene, reason: string): Change;
}

export function call<M extends Method>(method: M, params: Params<M>, sequel: Sequel<Result<M>> = {}): Effect {
  return ({ source }) =>
    source.call(method, params, sequel.on).then(
      (result) => (scene) => sequel.done?.(scene, result) ?? {},
      (error: unknown) => (scene) => {
        const reason = describeError(error);
        return { ...notify('failed', reason), ...sequel.failed?.(scene, reason) };
      },
    );
}

/** An effect with nothing to report. */
export function perform(task: (ports: Ports) => unknown): Effect {
  return async (ports) => {
    await task(ports);
    return undefined;
  };
}

export function notify(tone: Notice['tone'], text: string): Change {
  return { notice: { tone, text } };
}
