/** What each field says: its value, where that comes from, and what it means. Nothing here is cleaned yet. */

import { basename } from 'node:path';
import { ACCESS_WORDS, APPROVALS_WORDS, MEANINGS } from '../../model/mode-wording.ts';
import type { Access, Approvals } from '../../model/session.ts';
import { keyOf } from '../core/lookup.ts';
import type { Scene } from '../core/scene.ts';
import { agentsOn } from '../machines/known-agents.ts';
import { machineName, machinesOf, stateOf } from '../machines/machines.ts';
import { DELEGATION_MEANING } from '../session/settings.ts';
import {
  choicesOf,
  chosenAgent,
  chosenModel,
  isWide,
  lastChoices,
  remembered,
  reportsOf,
} from './choices.ts';
import type { Choices, FormField } from './form.ts';
import { directoriesOffered } from './place.ts';
import { accessInForce, chosenEffort, chosenSandbox, effortsOffered, previewOf, usual } from './settings.ts';

export interface FieldWords {
  value: string;
  /** Beside the value. */
  remark: string;
  /** The one of the two that the person must not overlook. */
  warns?: 'value' | 'remark' | undefined;
}

const SOURCES = { profile: 'from the profile', config: 'from your config', agent: '', reeve: '' };
const RIGHTS_WORDS = { ...ACCESS_WORDS, ...APPROVALS_WORDS };

export function choosingKeys(scene: Scene): string {
  return `${keyOf(scene, 'form.previous-choice')} ${keyOf(scene, 'form.next-choice')}`;
}

function memoryOf(scene: Scene, key: keyof Choices): string {
  return key in remembered(scene) && !(key in scene.view.form.touched) ? 'as last time' : '';
}

function whileUnknown(scene: Scene): FieldWords {
  return { value: previewOf(scene) === null ? '…' : 'as in your config', remark: '' };
}

function modelOrEffort(scene: Scene, key: 'model' | 'effort', chosen: string | null | undefined): FieldWords {
  if (chosen) return { value: chosen, remark: memoryOf(scene, key) };
  const inherited = usual(scene, key);
  if (!inherited) return whileUnknown(scene);
  const unsaid = key === 'model' ? 'the agent picks' : 'the model picks';
  return { value: inherited.value ?? (chosenAgent(scene) ? unsaid : '…'), remark: SOURCES[inherited.from] };
}

function rightsInForce(scene: Scene, key: 'access' | 'approvals'): Access | Approvals | undefined {
  return choicesOf(scene)[key] ?? usual(scene, key)?.value;
}

/** A wide right that was chosen last time, and is not carried over. */
function withheld(scene: Scene, key: 'access' | 'approvals'): string | null {
  const last = lastChoices(scene)?.settings[key];
  const isWithheld = isWide(last) && !(key in scene.view.form.touched) && last !== rightsInForce(scene, key);
  return last && isWithheld ? RIGHTS_WORDS[last] : null;
}

function rights(scene: Scene, key: 'access' | 'approvals'): FieldWords {
  const level = rightsInForce(scene, key);
  if (!level) return whileUnknown(scene);
  if (key === 'approvals' && level !== 'strict' && accessInForce(scene) === 'full')
    return { value: 'none needed', remark: 'with full access' };
  const value = RIGHTS_WORDS[level];
  const last = withheld(scene, key);
  if (last) return { value, remark: `last time: ${last}`, warns: 'remark' };
  const remark = choicesOf(scene)[key] ? memoryOf(scene, key) : SOURCES[usual(scene, key)?.from ?? 'reeve'];
  return { value, remark, warns: isWide(level) ? 'value' : undefined };
}

function agentWords(scene: Scene): FieldWords {
  const { view } = scene;
  const { machine, field } = view.form;
  const agent = chosenAgent(scene);
  if (!agent) {
    const isLooking =
      agentsOn(view, machine).status === 'unknown' && stateOf(scene, machine).reach.status !== 'away';
    return { value: choicesOf(scene).agent ?? 'the first installed', remark: isLooking ? 'looking…' : '' };
  }
  const reports = reportsOf(view);
  const others = reports.filter((other) => other !== agent).map(({ name }) => name);
  const alternatives = others.length > 0 ? `or ${others.join(', ')}` : '';
  const memory = field === 'agent' || reports.length === 1 ? '' : memoryOf(scene, 'agent');
  return { value: agent.name, remark: memory || alternatives || (agent.version ?? '') };
}

export function fieldWords(
  scene: Scene,
  field: Exclude<FormField, 'message' | 'directory' | 'base' | 'name'>,
): FieldWords {
  const { form } = scene.view;
  switch (field) {
    case 'machine': {
      const { status } = stateOf(scene, form.machine).reach;
      return { value: machineName(form.machine), remark: status === 'connected' ? '' : status };
    }
    case 'agent':
      return agentWords(scene);
    case 'model':
      return modelOrEffort(scene, field, chosenModel(scene));
    case 'effort':
      return modelOrEffort(scene, field, chosenEffort(scene));
    case 'sandbox': {
      const sandbox = chosenSandbox(scene);
      const isOn = sandbox?.isOn ?? choicesOf(scene).sandbox;
      const remark = sandbox?.remark || (sandbox?.isFree === false ? '' : memoryOf(scene, field));
      return { value: isOn === null ? '…' : isOn ? 'on' : 'off', remark };
    }
    case 'plan': {
      const preview = previewOf(scene);
      const from = (['profile', 'config'] as const).find(
        (key) => typeof preview === 'object' && preview?.[key].plan,
      );
      return { value: form.plan || from ? 'on' : 'off', remark: from ? SOURCES[from] : '' };
    }
    case 'delegate':
      return { value: form.delegate > 0 ? `${form.delegate} at a time` : 'off', remark: '' };
    case 'worktree':
      return { value: choicesOf(scene).worktree ? 'on' : 'off', remark: memoryOf(scene, field) };
    default:
      return rights(scene, field);
  }
}

/** Under the form, for the field that has the focus. */
export function explanations(scene: Scene): string[] {
  const { form } = scene.view;
  const agent = chosenAgent(scene);
  switch (form.field) {
    case 'machine':
      return [
        machinesOf(scene)
          .map(({ name }) => machineName(name))
          .join(', '),
      ];
    case 'directory':
      return [
        directoriesOffered(form)
          .slice(0, 100)
          .map((directory) => `${basename(directory)}/`)
          .join(' '),
      ];
    case 'model': {
      const models = agent?.models.map(({ id }) => id).join(', ') || 'none listed';
      return [`Type one, or choose with ${choosingKeys(scene)}: ${models}`];
    }
    case 'effort':
      return [effortsOffered(scene).join(', ') || 'No levels of effort are listed.'];
    case 'sandbox': {
      const meaning = chosenSandbox(scene)?.meaning ?? '';
      // A refusal above has said it already.
      return form.error?.includes(meaning) ? [] : [meaning];
    }
    case 'plan':
      return ['In plan mode it changes nothing until you approve its plan.'];
    case 'delegate':
      return [`${DELEGATION_MEANING} (--delegate)`];
    case 'worktree':
      return ['On, it works on a branch and in a git worktree of its own, which you land later.'];
    case 'base':
      return ['The branch, tag or commit at which its worktree begins, as in origin/main. (--base)'];
    case 'access':
    case 'approvals': {
      const [level, preview] = [rightsInForce(scene, form.field), previewOf(scene)];
      if (!level) return typeof preview === 'string' ? [`Reeve cannot tell which that is. ${preview}`] : [];
      const last = withheld(scene, form.field);
      const note = last ? [`"${last}" is never carried over. Choose it again to have it.`] : [];
      return [`${MEANINGS[level]} (--${form.field} ${level})`, ...note];
    }
    default:
      return agent?.caveats ?? [];
  }
}
