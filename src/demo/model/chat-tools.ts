/** The same acts in the tools of Gemini CLI, of Qwen Code, which descends from it, and of Copilot CLI. */
import { resolve } from 'node:path';
import type { ToolUse } from './messages-tools.ts';
import type { ToolAct } from './script.ts';

export type ChatDialect = 'gemini' | 'qwen' | 'copilot';

type Call = [name: string, input: object];

export function chatToolUse(act: ToolAct, dialect: ChatDialect, cwd: string): ToolUse {
  if ('tool' in act) return { name: act.tool, input: act.input };
  const [name, input] = inEachDialect(act, cwd)[dialect];
  return { name, input };
}

function inEachDialect(act: Exclude<ToolAct, { tool: string }>, cwd: string): Record<ChatDialect, Call> {
  const each = (gemini: Call, copilot: Call, qwen = gemini) => ({ gemini, copilot, qwen });
  if ('run' in act) {
    const input = { command: act.run, description: act.because };
    // Qwen refuses a command that begins by sleeping.
    const command = /^(sh -c ")?sleep /.test(act.run) ? `true && ${act.run}` : act.run;
    return each(
      ['run_shell_command', input],
      ['bash', { ...input, description: act.because ?? 'Run a command' }],
      ['run_shell_command', { ...input, command, is_background: false }],
    );
  }
  if ('read' in act) {
    const path = resolve(cwd, act.read);
    return each(['read_file', { file_path: path }], ['view', { path }]);
  }
  if ('search' in act) {
    const [pattern, path] = [act.search, resolve(cwd, act.in)];
    return each(
      ['grep_search', { pattern, dir_path: path }],
      ['grep', { pattern, paths: path, output_mode: 'content' }],
      ['grep_search', { pattern, path }],
    );
  }
  if ('fetch' in act) {
    const url = act.fetch;
    return each(
      ['web_fetch', { prompt: `Sum up ${url}` }],
      ['web_fetch', { url }],
      ['web_fetch', { url, prompt: 'Sum it up' }],
    );
  }
  if ('create' in act) {
    const [path, content] = [resolve(cwd, act.create), act.content.replace(/\n?$/, '\n')];
    return each(['write_file', { file_path: path, content }], ['create', { path, file_text: content }]);
  }
  if ('edit' in act) {
    const path = resolve(cwd, act.edit);
    const input = { file_path: path, old_string: act.before, new_string: act.after };
    return each(
      ['replace', { ...input, instruction: 'Change it' }],
      ['edit', { path, old_str: act.before, new_str: act.after }],
      ['edit', input],
    );
  }
  if ('plan' in act) {
    const steps = act.plan;
    const checklist = steps.map(({ step, status }) => `- [${status === 'completed' ? 'x' : ' '}] ${step}`);
    return each(
      ['write_todos', { todos: steps.map(({ step, status }) => ({ description: step, status })) }],
      ['update_todo', { todos: checklist.join('\n') }],
      [
        'todo_write',
        { todos: steps.map(({ step, status }, id) => ({ id: `${id}`, content: step, status })) },
      ],
    );
  }
  if ('mcp' in act)
    return each(
      [`mcp_${act.server}_${act.mcp}`, act.input],
      [`${act.server}-${act.mcp}`, act.input],
      [`mcp__${act.server}__${act.mcp}`, act.input],
    );
  if ('delegate' in act) {
    const input = { description: act.name, prompt: act.delegate };
    return each(
      ['invoke_agent', { agent_name: 'generalist', prompt: act.delegate }],
      ['task', { ...input, name: act.name, agent_type: 'general-purpose' }],
      ['agent', { ...input, subagent_type: 'general-purpose' }],
    );
  }
  const question = 'ask' in act ? act.ask : act.askAside;
  const options = act.options.map((label) => ({ label, description: label }));
  const asked = { question, header: 'Question', options };
  return each(
    ['ask_user', { questions: [{ ...asked, type: 'choice' }] }],
    ['ask_user', { question, choices: act.options }],
    ['ask_user_question', { questions: [{ ...asked, multiSelect: false }] }],
  );
}
