/** What a task comes to, part by part, and the words in which each part is put to the agent. */
import type { JsonSchema, Stage, Task } from '../../../model/run.ts';
import { sha256 } from '../../../system/sha256.ts';

const GO_ON =
  'Your last turn ended before it was finished. Look at what is done already, and go on with this:';
const NO_TOOLS = 'Use no tool, and change nothing.';

export function stagesOf({ turns, goal, schema }: Task, images: Stage['images']): Stage[] {
  const work = turns.map(
    ({ prompt, plan, effort }, index): Stage => ({
      ...stage(plan ? 'plan' : 'execute', prompt),
      effort,
      images: index === 0 ? images : undefined,
    }),
  );
  if (goal) work.push(stage('goal', goal.objective));
  const last = work.at(-1);
  if (!schema) return work;
  if (last?.kind === 'execute') return work.with(-1, { ...last, structured: true });
  return [...work, { ...stage('answer', 'Give the result of your work. Change nothing.'), structured: true }];
}

export function correction(fault: string): Stage {
  const text = `Your final answer was not accepted: ${fault}. ${NO_TOOLS} Give the answer again.`;
  return { ...stage('correction', text), structured: true };
}

export function textOf({ text, structured, wasCut }: Stage, schema: JsonSchema | undefined): string {
  const form = `Your final answer must be one JSON value with no other text, valid by this JSON Schema:\n${JSON.stringify(schema)}`;
  return [wasCut && GO_ON, text, structured && form].filter(Boolean).join('\n\n');
}

/** Settings, the time limit and further grants are left out: they are how a person helps a run along. */
export function digestOfTask({ agent, cwd, turns, images = [], goal, schema }: Task): string {
  const asked = turns.map(({ effort, ...turn }) => turn);
  return sha256(JSON.stringify([agent, cwd, asked, images, goal, schema]));
}

function stage(kind: Stage['kind'], text: string): Stage {
  const untouched = { begun: null, wasCut: false, finished: false, answer: null, usedTool: false };
  return { kind, text, structured: false, ...untouched };
}
