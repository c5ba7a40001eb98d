import { describeError } from '../../model/problem.ts';
import type { Action } from '../core/action.ts';
import { type Effect, notify } from '../core/change.ts';
import type { Machine } from '../core/scene.ts';
import { hasHosts, machineName, machinesIn, reasonOf, stateOf } from './machines.ts';

declare module '../core/view.ts' {
  interface ActionIds {
    supervisor: 'start';
  }
}

function tryNow(machines: Machine[]): Effect {
  return async ({ source }) => {
    const outcomes = await Promise.allSettled(
      machines.map((machine) => source.call('supervisor/start', {}, machine)),
    );
    return (scene) => {
      const reasons = machines.flatMap((machine, index) => {
        const outcome = outcomes[index];
        if (outcome?.status !== 'rejected') return [];
        // A host's call only says that it failed. Its state has the cause.
        return (machine !== null && reasonOf(stateOf(scene, machine))) || describeError(outcome.reason);
      });
      if (reasons.length > 0) return notify('failed', reasons.join(' '));
      return hasHosts(scene) ? notify('done', `Reached ${machines.map(machineName).join(', ')}.`) : {};
    };
  };
}

export const RECONNECT: Action = {
  id: 'supervisor.start',
  keys: ['U'],
  title: 'Start the supervisor, and try again now the hosts that are away',
  hint: ({ source }) => (source.reach.status === 'away' ? 'start supervisor' : 'try again'),
  caution: 'last',
  palette: true,
  applies: (scene) => machinesIn(scene, 'away').length > 0,
  run(scene) {
    const away = machinesIn(scene, 'away');
    const told = hasHosts(scene) ? notify('done', `Trying ${away.map(machineName).join(', ')}…`) : {};
    return { ...told, effect: tryNow(away) };
  },
};
