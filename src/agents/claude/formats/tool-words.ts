/** The plain line for each of Claude Code's own tools. Any other is shown by its name and arguments. */

import { z } from 'zod';
import { shortPath } from '../../../model/format.ts';
import { delegationWords } from '../../delegation-calls.ts';
import { type CallWords, fetches, reads, searches, searchesWeb, titled } from '../../retrievals.ts';

type Input = Record<string, unknown>;

const Questions = z.array(z.object({ question: z.string() })).catch([]);

const relative = (path: unknown, cwd: string) => typeof path === 'string' && shortPath(path, { cwd });

const WORDS = new Map<string, (input: Input, cwd: string) => CallWords>(
  Object.entries({
    Read: (input, cwd) => reads(input.file_path, cwd),
    Grep: (input, cwd) => searches(input.pattern, input.path, cwd),
    Glob: (input, cwd) => searches(input.pattern, input.path, cwd),
    WebFetch: (input) => fetches(input.url),
    WebSearch: (input) => searchesWeb(input.query),
    LSP: (input, cwd) => titled('Language server', input.operation, relative(input.filePath, cwd)),
    Skill: (input) => titled('Skill', input.skill, input.args),
    ToolSearch: (input) => titled('Find tools', input.query),
    AskUserQuestion: (input) =>
      titled('Question', ...Questions.parse(input.questions).map(({ question }) => question)),
    EnterPlanMode: () => titled('Enter plan mode'),
    // These are shown as an edit, a sub-agent or a checklist, unless they cannot work.
    Edit: (input, cwd) => titled('Edit', relative(input.file_path, cwd)),
    Write: (input, cwd) => titled('Write', relative(input.file_path, cwd)),
    NotebookEdit: (input, cwd) => titled('Edit a notebook', relative(input.notebook_path, cwd)),
    Agent: (input) => titled('Start a sub-agent', input.description),
    TodoWrite: () => titled('Update the checklist'),
    TaskCreate: (input) => titled('Add to the checklist', input.subject),
    TaskUpdate: (input) => titled('Update the checklist', input.subject),
    TaskGet: () => titled('Look at the checklist'),
    TaskList: () => titled('Look at the checklist'),
    TaskOutput: (input) => titled('Output of background work', input.task_id),
    TaskStop: (input) => titled('Stop background work', input.task_id ?? input.shell_id),
    ListAgents: () => titled('List the sub-agents'),
    SendMessage: (input) => titled('Message to an agent', input.to, input.summary),
    ListMcpResourcesTool: (input) => titled('List MCP resources', input.server),
    ReadMcpResourceTool: (input) => titled('Read an MCP resource', input.server, input.uri),
    ReadMcpResourceDirTool: (input) => titled('List MCP resources', input.server, input.uri),
    WaitForMcpServers: () => titled('Wait for the MCP servers'),
    CronCreate: (input) => titled('Schedule', input.cron, input.prompt),
    CronDelete: (input) => titled('Cancel a schedule', input.id),
    CronList: () => titled('List the schedules'),
    ScheduleWakeup: (input) => titled(input.stop ? 'Cancel the wake-up' : 'Wake up later', input.reason),
    StructuredOutput: () => titled('Give the structured result'),
    Workflow: (input) => titled('Workflow', input.name ?? input.title ?? input.description),
  } satisfies Record<string, (input: Input, cwd: string) => CallWords>),
);

export function toolWords(tool: string, input: Input, cwd: string): CallWords {
  return WORDS.get(tool)?.(input, cwd) ?? delegationWords(tool, input);
}
