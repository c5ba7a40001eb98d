/** What the session is given: what the person has touched, and else what they chose last time in the repository. */

import { type AgentReport, isDoneWithout } from '../../model/agent.ts';
import type { Settings } from '../../model/session.ts';
import { createEditor, editorText } from '../../terminal/editor/editor.ts';
import { perScene, type Scene } from '../core/scene.ts';
import type { View } from '../core/view.ts';
import { agentsOn } from '../machines/known-agents.ts';
import type { Choices, SessionForm } from './form.ts';
import { chosenRepository, lastChoicesIn } from './recent.ts';

const BLANK: Choices = {
  agent: null,
  model: createEditor(),
  effort: null,
  access: null,
  approvals: null,
  sandbox: null,
  worktree: false,
};

/** With these nobody asks the person, so `a`, a text and Enter must not give them by habit. */
export function isWide(value: unknown): boolean {
  return value === 'full' || value === 'auto';
}

export function reportsOf(view: View): AgentReport[] {
  const agents = agentsOn(view, view.form.machine);
  return agents.status === 'found' ? agents.reports.filter((report) => !isDoneWithout(report)) : [];
}

export const lastChoices = perScene((scene) => lastChoicesIn(scene, chosenRepository(scene)));

/** Those of the last choices that carry over. A model and an effort go with their agent, if that is still there. */
export const remembered = perScene((scene): Partial<Choices> => {
  const {
    agent,
    worktree,
    settings: { model, effort, access, approvals, sandbox } = {},
  } = lastChoices(scene) ?? {};
  const reports = reportsOf(scene.view);
  const isThere = reports.length === 0 || reports.some(({ name }) => name === agent);
  const keepsAgent = isThere && (scene.view.form.touched.agent ?? agent) === agent;
  return {
    ...(keepsAgent && agent && { agent }),
    ...(keepsAgent && model && { model: createEditor(model) }),
    ...(keepsAgent && effort && { effort }),
    ...(access && !isWide(access) && { access }),
    ...(approvals && !isWide(approvals) && { approvals }),
    ...(sandbox !== undefined && { sandbox }),
    ...(worktree && { worktree }),
  };
});

export const choicesOf = perScene(
  (scene): Choices => ({ ...BLANK, ...remembered(scene), ...scene.view.form.touched }),
);

/** The one that the person chose, or else the first that is ready. */
export function chosenAgent(scene: Scene): AgentReport | undefined {
  const reports = reportsOf(scene.view);
  const chosen = reports.find(({ name }) => name === choicesOf(scene).agent);
  return chosen ?? reports.find(({ status }) => status === 'ready') ?? reports[0];
}

/** Null leaves it to the supervisor. */
export function chosenAgentName(scene: Scene): string | null {
  return chosenAgent(scene)?.name ?? choicesOf(scene).agent;
}

export function chosenModel(scene: Scene): Settings['model'] {
  return editorText(choicesOf(scene).model).trim() || undefined;
}

/** A model or an effort holds on to its agent, which another repository would otherwise replace. */
export function withChoice(scene: Scene, choice: Partial<Choices>): SessionForm {
  const { form } = scene.view;
  const agent = 'model' in choice || 'effort' in choice ? chosenAgentName(scene) : null;
  return { ...form, touched: { ...form.touched, ...(agent && { agent }), ...choice }, error: null };
}
