/** The only part of the dashboard that holds state or sees time pass. It decides nothing. */

import type { ReactElement } from 'react';
import { shortPath } from '../../model/format.ts';
import { describeError } from '../../model/problem.ts';
import type { Clock } from '../../system/clock.ts';
import { changed, type Departure, type Effect, notify, type Ports, type Update } from '../core/change.ts';
import type { Scene, SceneSetup } from '../core/scene.ts';
import { hasOnlyStreamed } from '../core/streaming.ts';
import { loadedLanguages, onLanguageLoaded } from '../transcript/highlight.ts';
import { cursorOf } from './cursor.ts';
import { errandsDue } from './errands.ts';
import { handleInput } from './input.ts';
import { panePage } from './keys.ts';
import { layOut } from './layout.ts';
import { createView, PAGES } from './pages.ts';
import { sync } from './sync.ts';

/** A stream costs CPU by the frame, and reads as smooth from 25 frames a second. */
const FRAME_MS = 37;
/** While only text streams, the rest of the scene is worked out again this often, for the times that it shows. */
const SETTLED_MS = 1000;

export interface DashboardOptions extends Omit<Ports, 'end'> {
  setup: SceneSetup;
  clock: Clock;
  render(scene: Scene): ReactElement;
}

/** Runs until the person leaves. Closes neither the terminal nor the source. */
export function controlDashboard(options: DashboardOptions): Promise<Departure> {
  const { setup, clock, render, ...given } = options;
  const { source, terminal } = given;
  return new Promise((resolve, reject) => {
    const ports: Ports = { ...given, end: (departure) => stop(() => resolve(departure)) };
    const pages = { ...PAGES, pane: panePage };
    const errands = new Map<string, { subject: unknown; cancel(): void }>();
    let view = createView(shortPath(setup.cwd, { home: setup.home }), setup.purpose);
    let drawnAt = Number.NEGATIVE_INFINITY;
    let settled: Scene | undefined;
    let cancelFrame: (() => void) | null = null;
    let stopped = false;

    /** Applies the updates in order, then draws once. */
    function advance(...updates: Update[]): void {
      unlessStopped(() => {
        const effects: Effect[] = [];
        let scene = sync({
          ...setup,
          pages,
          layOut,
          view,
          source: source.state,
          size: terminal.size,
          now: clock.now(),
        });
        for (const update of updates) {
          const change = update(scene);
          scene = sync(changed(scene, change));
          if (change.effect) effects.push(change.effect);
        }
        view = scene.view;
        settled = scene;
        draw(scene);
        schedule(scene);
        for (const effect of effects) void run(effect);
      });
    }

    /** Most frames only show more of a text, which changes no view and makes no errand due. */
    function showSource(): void {
      const [before, state, now] = [settled, source.state, clock.now()];
      if (before && now - before.now < SETTLED_MS && hasOnlyStreamed(before.source, state))
        unlessStopped(() => draw({ ...before, source: state, now, settled: before }));
      else advance();
    }

    function unlessStopped(work: () => void): void {
      try {
        if (!stopped) work();
      } catch (error) {
        stop(() => reject(error));
      }
    }

    function draw(scene: Scene): void {
      cancelFrame?.();
      cancelFrame = null;
      drawnAt = scene.now;
      terminal.draw(render(scene), cursorOf(scene.settled ?? scene));
    }

    function drawSoon(): void {
      const wait = Math.min(FRAME_MS, Math.max(0, drawnAt + FRAME_MS - clock.now()));
      cancelFrame ??= clock.after(wait, showSource);
    }

    async function run(effect: Effect): Promise<void> {
      const failed = (error: unknown) => () => notify('failed', describeError(error));
      const update = await effect(ports).catch(failed);
      if (update) advance(update);
    }

    function schedule(scene: Scene): void {
      const due = errandsDue(scene);
      for (const [name, { subject, cancel }] of errands) {
        if (due.has(name) && due.get(name)?.subject === subject) continue;
        cancel();
        errands.delete(name);
      }
      for (const [name, { subject, afterMs, onceShown, update }] of due) {
        if (errands.has(name)) continue;
        const errand = { subject, cancel() {} };
        const start = () => {
          if (errands.get(name) === errand) errand.cancel = clock.after(afterMs, () => advance(update));
        };
        errands.set(name, errand);
        if (onceShown) terminal.whenShown(start);
        else start();
      }
    }

    function stop(settlePromise: () => void): void {
      stopped = true;
      for (const unsubscribe of subscriptions) unsubscribe();
      cancelFrame?.();
      for (const { cancel } of errands.values()) cancel();
      errands.clear();
      settlePromise();
    }

    const subscriptions = [
      source.subscribe(drawSoon),
      onLanguageLoaded(() => advance(() => ({ languages: loadedLanguages() }))),
    ];
    terminal.onInput((inputs) =>
      advance(...inputs.map((input) => (scene: Scene) => handleInput(scene, input))),
    );
    terminal.onResize(() => advance());
    terminal.onEnd(() => advance(() => ({ leaving: 'left' })));
    advance();
  });
}
