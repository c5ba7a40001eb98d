/** The settings that the form passes on, and what the session really gets where it passes none. */

import { modeFrom, type Settings } from '../../model/session.ts';
import type { StartPreview } from '../../model/starting.ts';
import { type Change, call } from '../core/change.ts';
import { after, COMPLETE_MS, type Errand } from '../core/errand.ts';
import type { Scene } from '../core/scene.ts';
import { isConnected } from '../machines/machines.ts';
import { choicesOf, chosenAgent, chosenAgentName, chosenModel } from './choices.ts';
import { chosenDirectory, chosenPlace, isSamePlace } from './place.ts';
import { sandboxField } from './sandbox-field.ts';

type Inherited = 'model' | 'effort' | 'access' | 'approvals';

export interface Usual<K extends Inherited> {
  /** Undefined where the agent does not say beforehand. */
  value: Settings[K];
  from: 'profile' | 'config' | 'agent' | 'reeve';
}

export function askForPreview(scene: Scene): Errand | null {
  if (!isConnected(scene, scene.view.form.machine)) return null;
  const [place, agent] = [chosenPlace(scene), chosenAgentName(scene)];
  function answered(later: Scene, answer: StartPreview | string): Change {
    const { form, notice } = later.view;
    const isWanted = isSamePlace(place, chosenPlace(later)) && agent === chosenAgentName(later);
    // A path that is half typed is no directory, and the values must not blink for that.
    const isHalfTyped = typeof answer === 'string' && form.field === 'directory' && previewOf(later) !== null;
    return {
      notice,
      ...(isWanted && !isHalfTyped && { form: { ...form, preview: { ...place, agent, answer } } }),
    };
  }
  const params = { cwd: chosenDirectory(scene), ...(agent && { agent }) };
  const effect = call('session/preview', params, { on: place.machine, done: answered, failed: answered });
  return after(COMPLETE_MS, JSON.stringify([place, agent]), effect);
}

/** The reason if there is none, and null until that is known. That of the last directory stands in meanwhile. */
export function previewOf(scene: Scene): StartPreview | string | null {
  const { preview, machine } = scene.view.form;
  return preview?.machine === machine && preview.agent === chosenAgentName(scene) ? preview.answer : null;
}

/** What a field that is left alone comes to. Null while the person's config is not known. */
export function usual<K extends Inherited>(scene: Scene, key: K): Usual<K> | null {
  const preview = previewOf(scene);
  if (preview === null || typeof preview === 'string') return null;
  const from = (['profile', 'config'] as const).find((source) => preview[source][key] !== undefined);
  if (from) return { value: preview[from][key], from };
  const { access, approvals } = modeFrom({}, '');
  const model = chosenAgent(scene)?.models.find(({ isDefault }) => isDefault)?.id;
  const effort = key === 'effort' ? modelInForce(scene)?.defaultEffort : undefined;
  const defaults: Settings = { model, effort, access, approvals };
  return { value: defaults[key], from: key === 'model' || key === 'effort' ? 'agent' : 'reeve' };
}

function modelInForce(scene: Scene) {
  const wanted = chosenModel(scene) ?? usual(scene, 'model')?.value;
  return chosenAgent(scene)?.models.find(({ id, isDefault }) => (wanted ? id === wanted : isDefault));
}

export function accessInForce(scene: Scene): Settings['access'] {
  return choicesOf(scene).access ?? usual(scene, 'access')?.value;
}

/** Where the model is not known, any effort of the agent's may fit it. */
export function effortsOffered(scene: Scene): string[] {
  const models = chosenAgent(scene)?.models ?? [];
  return modelInForce(scene)?.efforts ?? [...new Set(models.flatMap(({ efforts }) => efforts))];
}

/** An effort lapses when the model changes to one that lacks it. */
export function chosenEffort(scene: Scene): string | null {
  const { effort } = choicesOf(scene);
  return effort && (!chosenAgent(scene) || effortsOffered(scene).includes(effort)) ? effort : null;
}

export function chosenSandbox(scene: Scene) {
  return sandboxField(chosenAgent(scene), {
    access: accessInForce(scene) ?? null,
    sandbox: choicesOf(scene).sandbox,
  });
}

export function chosenSettings(scene: Scene): Settings {
  const { access, approvals, sandbox } = choicesOf(scene);
  const [model, effort] = [chosenModel(scene), chosenEffort(scene)];
  // Enter does not wait for the list of agents.
  const maySetSandbox = chosenAgent(scene) ? chosenSandbox(scene)?.isFree : access !== 'full';
  return {
    ...(model ? { model } : {}),
    ...(effort ? { effort } : {}),
    ...(access ? { access } : {}),
    ...(approvals ? { approvals } : {}),
    ...(sandbox !== null && maySetSandbox ? { sandbox } : {}),
    ...(scene.view.form.plan ? { plan: true } : {}),
    ...(scene.view.form.delegate > 0 ? { delegate: scene.view.form.delegate } : {}),
  };
}
