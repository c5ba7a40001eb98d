/** The same acts in the tools of each agent that speaks the Messages API. */

import { resolve } from 'node:path';
import { quoted } from '../../system/command-line.ts';
import type { ToolAct } from './script.ts';

export type Dialect = 'claude' | 'opencode';

export interface ToolUse {
  name: string;
  input: unknown;
}

const LEAVE = '# leave-sandbox: ';

/** It asks to leave a sandbox only if the `body` of the call tells of one. */
export function toolUse(act: ToolAct, dialect: Dialect, cwd: string, body: string): ToolUse {
  if (body.includes('## Bash command sandbox') && 'run' in act && act.because)
    return {
      name: 'Bash',
      input: { command: act.run, description: act.because, dangerouslyDisableSandbox: true },
    };
  if ('tool' in act) return { name: act.tool, input: act.input };
  const use = inBothDialects(act, cwd, body)[dialect];
  return dialect === 'opencode' && /"name":"(shell|subagent)"/.test(body) ? inOpenCode2(use) : use;
}

function inOpenCode2({ name, input }: ToolUse): ToolUse {
  const { filePath: path, subagent_type: agent, ...rest }: Record<string, unknown> = { ...Object(input) };
  return { name: { bash: 'shell', task: 'subagent' }[name] ?? name, input: { path, agent, ...rest } };
}

/** Claude Code takes a plan only from the file that its instructions name. */
export function planProposal(plan: string, body: string): ToolUse[] {
  const file = body.match(/\/[^\s"`\\]*\/plans\/[\w-]+\.md/g)?.at(-1);
  return [
    { name: 'Write', input: { file_path: file, content: plan } },
    { name: 'ExitPlanMode', input: {} },
  ];
}

function inBothDialects(
  act: Exclude<ToolAct, { tool: string }>,
  cwd: string,
  body: string,
): Record<Dialect, ToolUse> {
  const both = (claude: string, opencode: string, input: object, opencodeInput = input) => ({
    claude: { name: claude, input },
    opencode: { name: opencode, input: opencodeInput },
  });
  if ('run' in act)
    return both(
      'Bash',
      'bash',
      { command: act.run, description: act.because },
      { command: leaving(act, body) },
    );
  if ('read' in act) {
    const path = resolve(cwd, act.read);
    return both('Read', 'read', { file_path: path }, { filePath: path });
  }
  if ('search' in act) {
    const command = `grep -rn ${quoted(act.search)} ${quoted(act.in)}`;
    return both('Bash', 'grep', { command }, { pattern: act.search, path: resolve(cwd, act.in) });
  }
  if ('fetch' in act)
    return both(
      'WebFetch',
      'webfetch',
      { url: act.fetch, prompt: 'Sum it up' },
      { url: act.fetch, format: 'text' },
    );
  if ('create' in act) {
    const [path, content] = [resolve(cwd, act.create), act.content.replace(/\n?$/, '\n')];
    return both('Write', 'write', { file_path: path, content }, { filePath: path, content });
  }
  if ('edit' in act) {
    const { before, after } = act;
    const path = resolve(cwd, act.edit);
    const input = { file_path: path, old_string: before, new_string: after };
    return both('Edit', 'edit', input, { filePath: path, oldString: before, newString: after });
  }
  if ('plan' in act) {
    const todos = act.plan.map(({ step, status }) => ({ content: step, status }));
    const input = { todos: todos.map((todo) => ({ ...todo, activeForm: todo.content })) };
    return both('TodoWrite', 'todowrite', input, {
      todos: todos.map((todo) => ({ ...todo, priority: 'medium' })),
    });
  }
  if ('mcp' in act) return both(`mcp__${act.server}__${act.mcp}`, `${act.server}_${act.mcp}`, act.input);
  if ('delegate' in act) {
    const input = { description: act.name, prompt: act.delegate };
    return both(
      'Agent',
      'task',
      { ...input, subagent_type: 'general-purpose' },
      { ...input, subagent_type: 'general' },
    );
  }
  const options = act.options.map((label) => ({ label, description: label }));
  const question = { question: 'ask' in act ? act.ask : act.askAside, header: 'Question', options };
  return both(
    'AskUserQuestion',
    'question',
    { questions: [{ ...question, multiSelect: false }] },
    { questions: [question] },
  );
}

/** How a model asks to leave Reeve's sandbox on OpenCode. */
function leaving({ run, because }: { run: string; because?: string }, body: string): string {
  return because && body.includes(LEAVE) ? `${LEAVE}${because}\n${run}` : run;
}
